// The benchmark `engines` through C, on one thread: bench PLANS.DB
#include <time.h>

#include "common.h"

enum { STOPS = 8 };

static double milliseconds(void) { return (double)clock() * 1e3 / CLOCKS_PER_SEC; }

// Takes every piece that is due, and gives the time since `start`.
static double draw(SeasoncScenery *scenery, SeasoncDescent *descent, double start) {
  for (SeasoncPiece *piece;; seasonc_piece_free(piece)) {
    OK(seasonc_scenery_next(scenery, descent, &piece));
    if (!piece) return milliseconds() - start;
  }
}

static double see(SeasoncScenery *scenery, SeasoncDescent *descent, SeasoncSight sight) {
  double start = milliseconds();
  look(scenery, sight);
  return draw(scenery, descent, start);
}

// Lowers the times for collision in a strate that was only just loaded, and for an edit remeshed.
static void spawn_and_dig(SeasoncSeason *season, SeasoncVec3 feet, double best[2]) {
  SeasoncDescent *descent;
  SeasoncScenery *scenery;
  SeasoncRecord record;
  SeasoncTouched touched;
  SeasoncEdit pit = ball(feet, 1000);
  uint32_t depth;
  OK(seasonc_descent_open(season, &descent));
  OK(seasonc_strate_at(descent, feet.z, &depth));
  OK(seasonc_scenery_new(&scenery));
  best[0] = fmin(best[0], see(scenery, descent, (SeasoncSight){moved(feet, 0, 0, 1), 4, 4, -INFINITY, INFINITY}));
  see(scenery, descent, (SeasoncSight){moved(feet, 0, 0, 1), 12, 12, -INFINITY, INFINITY});
  double start = milliseconds();
  OK(seasonc_edit_propose(descent, &pit, &record, &touched));
  OK(seasonc_scenery_touch(scenery, &touched));
  best[1] = fmin(best[1], draw(scenery, descent, start));
  seasonc_scenery_free(scenery);
  seasonc_descent_free(descent);
}

int main(int count, char **arguments) {
  if (count != 2) return fputs("usage: bench PLANS.DB\n", stderr), 2;
  SeasoncSeason *season;
  SeasoncSeasonInfo info;
  OK(seasonc_season_open(arguments[1], NULL, &season));
  OK(seasonc_season_info(season, &info));
  puts("| Strate | Collision, ms | Worst | Edit, ms | Worst | View, ms |");
  for (uint32_t depth = 0; depth < info.strates; depth++) {
    SeasoncDescent *descent;
    SeasoncScenery *scenery;
    SeasoncStrateInfo strate;
    SeasoncVec3 *route;
    size_t corners;
    OK(seasonc_descent_open(season, &descent));
    OK(seasonc_strate_info(descent, depth, &strate));
    FETCH(route, corners, seasonc_strate_route, descent, depth);
    double mean[2] = {0}, worst[2] = {0};
    for (size_t at = 0; at < STOPS; at++) {
      double best[2] = {INFINITY, INFINITY};
      for (int run = 0; run < 3; run++) spawn_and_dig(season, route[corners * (2 * at + 1) / (2 * STOPS)], best);
      for (int work = 0; work < 2; work++) mean[work] += best[work] / STOPS, worst[work] = fmax(worst[work], best[work]);
    }
    OK(seasonc_scenery_new(&scenery));
    SeasoncVec3 eye = route[corners * (STOPS + 1) / (2 * STOPS)];
    double view = see(scenery, descent, (SeasoncSight){eye, 16, 512, strate.bottom, strate.top});
    printf("| %.*s | %.1f | %.1f | %.1f | %.1f | %.0f |\n", TEXT(strate.recipe), mean[0], worst[0], mean[1], worst[1], view);
    free(route);
    seasonc_scenery_free(scenery);
    seasonc_descent_free(descent);
  }
  seasonc_season_free(season);
}
