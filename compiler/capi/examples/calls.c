// Microseconds for each call, on one thread: calls PLANS.DB
// The benchmark `calls` does the same from Rust. Both use the first body, and the last strate.
#include <time.h>

#include "common.h"

// Prints the least mean time of some statements, over three runs of at least 10 ms.
#define TIME(name, ...)                                                    \
  do {                                                                     \
    double least = INFINITY;                                               \
    for (long runs = 0, repeats = 1; runs < 3;) {                          \
      clock_t start = clock();                                             \
      for (long left = repeats; left > 0; left--) { __VA_ARGS__; }         \
      double spent = (double)(clock() - start) / CLOCKS_PER_SEC;           \
      if (spent < 0.01) repeats *= 2;                                      \
      else runs++, least = fmin(least, spent * 1e6 / (double)repeats);     \
    }                                                                      \
    printf("%s\t%.3f\n", name, least);                                     \
  } while (0)
#define CALL(name, ...) TIME(#name, OK(seasonc_##name(__VA_ARGS__)))
// For a call that gives a handle, which is freed.
#define MAKE(name, Type, kind, ...) \
  TIME(#name, Type *made; OK(seasonc_##name(__VA_ARGS__, &made)); seasonc_##kind##_free(made))
#define LIST(name, Type, ...)                              \
  do {                                                     \
    Type *items;                                           \
    size_t length;                                         \
    FETCH(items, length, seasonc_##name, __VA_ARGS__);     \
    CALL(name, __VA_ARGS__, items, length, &length);       \
    free(items);                                           \
  } while (0)
#define OUT(Type) (&(Type){0})

static SeasoncSeason *season;

static void time_city(SeasoncAtlas *atlas, SeasoncText id) {
  SeasoncCity *city;
  SeasoncChunk chunk;
  uint8_t *save;
  size_t bytes;
  MAKE(city_open, SeasoncCity, city, season, atlas, id.bytes, id.length);
  OK(seasonc_city_open(season, atlas, id.bytes, id.length, &city));
  CALL(city_info, city, OUT(SeasoncCityInfo));
  CALL(city_chunk, city, 1, 1, &chunk);
  CALL(city_degrees, city, 9, 9, OUT(SeasoncDegrees));
  TIME("ground_name", seasonc_ground_name(1), seasonc_fixture_name(1), seasonc_zoning_name(1));
  for (int at = 0; at < 1000; at++) OK(seasonc_city_set_tile(city, at % 40, at / 40, 1, 1));
  CALL(city_set_tile, city, 9, 9, 1, 1);
  CALL(city_revert_tile, city, 99, 99);
  LIST(city_save, uint8_t, city);
  FETCH(save, bytes, seasonc_city_save, city);
  CALL(city_restore, city, save, bytes);
  LIST(city_districts, SeasoncDistrict, city);
  CALL(city_set_prosperity, city, 0, 500, OUT(bool));
  CALL(city_set_alive, city, true);
  free(save), seasonc_city_free(city);
}

static void time_loader(SeasoncText body, SeasoncText town) {
  SeasoncLoader *loader;
  const char news[] = "Grain riots spread through the outer systems, and the gates are closed.";
  MAKE(loader_open, SeasoncLoader, loader, season, 0);
  OK(seasonc_loader_open(season, 0, &loader));
  CALL(loader_enter, loader, body.bytes, body.length);
  LIST(loader_read, SeasoncText, loader, news, sizeof news - 1);
  for (SeasoncCity *city = NULL; !city; seasonc_city_free(city)) {
    OK(seasonc_loader_work(loader, OUT(bool)));
    OK(seasonc_loader_city(loader, town.bytes, town.length, &city));
  }
  MAKE(loader_atlas, SeasoncAtlas, atlas, loader, body.bytes, body.length);
  MAKE(loader_city, SeasoncCity, city, loader, town.bytes, town.length);
  seasonc_loader_free(loader);
  TIME("loader_work", OK(seasonc_loader_open(season, 0, &loader)); OK(seasonc_loader_work(loader, OUT(bool)));
       seasonc_loader_free(loader));
}

static void time_body(SeasoncText id) {
  SeasoncAtlas *atlas;
  SeasoncSettlement town;
  MAKE(atlas_open, SeasoncAtlas, atlas, season, id.bytes, id.length);
  OK(seasonc_atlas_open(season, id.bytes, id.length, &atlas));
  CALL(atlas_info, atlas, OUT(SeasoncAtlasInfo));
  CALL(atlas_nearest_settlement, atlas, 0, 0, &town);
  CALL(atlas_place, atlas, town.lat, town.lon, OUT(SeasoncPlace));
  LIST(atlas_heights, float, atlas);
  LIST(atlas_provinces, uint32_t, atlas);
  LIST(atlas_neighbours, uint32_t, atlas, town.province_id);
  LIST(atlas_outline, SeasoncCorner, atlas, town.province_id);
  LIST(atlas_settlements, SeasoncSettlement, atlas);
  time_city(atlas, town.id);
  time_loader(id, town.id);
  seasonc_atlas_free(atlas);
}

static void time_field(SeasoncDescent *descent, uint32_t depth, SeasoncVec3 feet, double bottom) {
  SeasoncVec3 eye = moved(feet, 0, 0, 1.6), ahead = {1, 0, -0.1}, points[1000];
  float densities[1000];
  for (int at = 0; at < 1000; at++) points[at] = moved(feet, at % 10 - 5, at / 10 % 10 - 5, at / 100 - 5);
  CALL(density, descent, feet, OUT(float));
  CALL(densities, descent, points, 1000, densities);
  CALL(classify, descent, feet, moved(eye, 1, 1, 0), OUT(SeasoncClass));
  CALL(surface, descent, feet, OUT(SeasoncSurface));
  CALL(water, descent, feet, OUT(SeasoncWater));
  CALL(ray, descent, eye, ahead, 50, OUT(SeasoncHit));
  CALL(segment, descent, eye, moved(feet, 0, 0, -1), OUT(SeasoncHit));
  CALL(sweep, descent, moved(feet, 0, 0, 0.6), eye, 0.34, ahead, OUT(SeasoncHit));
  CALL(occupancy, descent, depth, (int32_t)floor(feet.x / 8), (int32_t)floor(feet.y / 8),
       (int32_t)floor((feet.z - bottom) / 8), OUT(SeasoncOccupancy));
}

static void time_meshes(SeasoncDescent *descent, SeasoncVec3 feet) {
  SeasoncSight sight = {feet, 16, 512, feet.z - 32, feet.z + 32};
  SeasoncBrickId id = {{(int32_t)floor(feet.x / 8), (int32_t)floor(feet.y / 8), (int32_t)floor(feet.z / 8)}, 0};
  SeasoncView *view;
  SeasoncBrick *brick;
  SeasoncScenery *scenery;
  MAKE(view_new, SeasoncView, view, &sight);
  OK(seasonc_view_new(&sight, &view));
  LIST(view_bricks, SeasoncBrickId, view);
  LIST(view_around, SeasoncBrickId, view, id);
  MAKE(brick_new, SeasoncBrick, brick, descent, id);
  OK(seasonc_brick_new(descent, id, &brick));
  MAKE(piece_new, SeasoncPiece, piece, descent, brick, NULL, 0);
  OK(seasonc_scenery_new(&scenery));
  CALL(scenery_look, scenery, view);
  LIST(scenery_gone, SeasoncBrickId, scenery);
  seasonc_scenery_free(scenery), seasonc_brick_free(brick), seasonc_view_free(view);
}

// A server makes a hundred edits in a row, and a peer replays them.
static void time_edits(SeasoncVec3 feet) {
  SeasoncDescent *descent = NULL;
  SeasoncRecord log[100];
  SeasoncTouched touched;
  SeasoncEdit pit = ball(feet, 1000);
  TIME("edit_propose", seasonc_descent_free(descent); OK(seasonc_descent_open(season, &descent));
       for (int at = 0; at < 100; at++) OK(seasonc_edit_propose(descent, &pit, &log[at], &touched)));
  TIME("edit_apply", seasonc_descent_free(descent); OK(seasonc_descent_open(season, &descent));
       OK(seasonc_edit_apply(descent, log, 100, NULL)));
  LIST(edit_log, SeasoncRecord, descent, 0);
  CALL(edit_digest, descent, OUT(SeasoncDigest));
  LIST(touched_bricks, SeasoncBrickId, &touched, 0);
  seasonc_descent_free(descent);
}

static void time_strate(uint32_t depth) {
  SeasoncDescent *descent;
  SeasoncStrateInfo info;
  SeasoncVec3 *route;
  size_t corners;
  MAKE(descent_open, SeasoncDescent, descent, season);
  OK(seasonc_descent_open(season, &descent));
  CALL(strate_info, descent, depth, &info);
  CALL(self_test, descent, depth);
  LIST(strate_route, SeasoncVec3, descent, depth);
  LIST(strate_materials, SeasoncMaterial, descent, depth);
  LIST(strate_anchors, SeasoncAnchor, descent, depth);
  FETCH(route, corners, seasonc_strate_route, descent, depth);
  SeasoncVec3 feet = route[corners / 2];
  TIME("strate_at", SeasoncDescent *fresh; OK(seasonc_descent_open(season, &fresh));
       OK(seasonc_strate_at(fresh, feet.z, OUT(uint32_t))); seasonc_descent_free(fresh));
  time_field(descent, depth, feet, info.bottom);
  time_meshes(descent, feet);
  time_edits(feet);
  free(route), seasonc_descent_free(descent);
}

static void time_bytes(const char *path) {
  FILE *file = fopen(path, "rb");
  size_t length = (fseek(file, 0, SEEK_END), (size_t)ftell(file));
  uint8_t *bytes = malloc(length);
  rewind(file);
  length = fread(bytes, 1, length, file);
  MAKE(season_open_bytes, SeasoncSeason, season, bytes, length, NULL);
  free(bytes), fclose(file);
}

int main(int count, char **arguments) {
  if (count != 2) return fputs("usage: calls PLANS.DB\n", stderr), 2;
  SeasoncSeasonInfo info;
  SeasoncText *bodies;
  size_t body_count;
  MAKE(season_open, SeasoncSeason, season, arguments[1], NULL);
  time_bytes(arguments[1]);
  OK(seasonc_season_open(arguments[1], NULL, &season));
  CALL(season_info, season, &info);
  LIST(season_bodies, SeasoncText, season);
  FETCH(bodies, body_count, seasonc_season_bodies, season);
  time_body(bodies[0]);
  time_strate(info.strates - 1);
  free(bodies), seasonc_season_free(season);
}
