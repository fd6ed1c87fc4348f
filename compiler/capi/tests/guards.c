// The calls that the tour leaves out, bad input, and threads: guards PLANS.DB
#include <assert.h>
#include <fenv.h>
#include <pthread.h>

#include "../examples/common.h"

#define NULL_POINTER(call) EXPECT(SEASONC_STATUS_NULL_POINTER, call)
#define INVALID(call) EXPECT(SEASONC_STATUS_INVALID_ARGUMENT, call)
#define NOT_FOUND(call) EXPECT(SEASONC_STATUS_NOT_FOUND, call)

static const SeasoncVec3 DOWN = {0, 0, -1};
static SeasoncSeason *season;
static SeasoncDescent *descent;
static SeasoncVec3 feet;

static void files_are_checked(const char *path) {
  SeasoncSeason *other = NULL;
  NULL_POINTER(seasonc_season_open(NULL, NULL, &other));
  NULL_POINTER(seasonc_season_open(path, NULL, NULL));
  INVALID(seasonc_season_open("\xff", NULL, &other));
  EXPECT(SEASONC_STATUS_UNREADABLE, seasonc_season_open("missing.db", NULL, &other));
  EXPECT(SEASONC_STATUS_UNEXPECTED_HASH, seasonc_season_open(path, "abc", &other));
  assert(strstr(seasonc_last_error(), "abc"));
  EXPECT(SEASONC_STATUS_UNREADABLE, seasonc_season_open_bytes((const uint8_t *)"no plan", 7, NULL, &other));
  assert(!other);
  seasonc_season_free(NULL);
}

static void an_outline_goes_round_its_town(SeasoncAtlas *atlas, SeasoncSettlement town) {
  SeasoncCorner *corners;
  size_t count;
  FETCH(corners, count, seasonc_atlas_outline, atlas, town.province_id);
  // A line to the west crosses it an odd number of times.
  int crossings = 0;
  for (size_t at = 1; at < count; at++) {
    SeasoncCorner from = corners[at - 1], to = corners[at];
    bool is_edge = from.polygon == to.polygon && from.ring == to.ring;
    crossings += is_edge && from.lon < town.lon && (from.lat < town.lat) != (to.lat < town.lat);
  }
  assert(crossings % 2 == 1);
  NOT_FOUND(seasonc_atlas_outline(atlas, 0, NULL, 0, &count));
  NULL_POINTER(seasonc_atlas_outline(NULL, town.province_id, corners, count, &count));
  free(corners);
}

static uint8_t first_fixture(SeasoncCity *city) {
  SeasoncChunk chunk;
  OK(seasonc_city_chunk(city, 0, 0, &chunk));
  return chunk.fixtures[0];
}

static void a_save_keeps_changed_tiles(SeasoncAtlas *atlas, SeasoncText id, SeasoncText other_id) {
  SeasoncCity *city, *later, *other;
  uint8_t *save;
  size_t length;
  OK(seasonc_city_open(season, atlas, id.bytes, id.length, &city));
  OK(seasonc_city_open(season, atlas, id.bytes, id.length, &later));
  OK(seasonc_city_open(season, atlas, other_id.bytes, other_id.length, &other));
  uint8_t derived = first_fixture(city), changed = derived ^ 1;
  OK(seasonc_city_set_tile(city, 0, 0, 0, changed));
  INVALID(seasonc_city_set_tile(city, 0, 0, 255, 0));
  INVALID(seasonc_city_set_tile(city, 0, 0, 0, 255));
  NOT_FOUND(seasonc_city_set_tile(city, INT32_MAX, INT32_MIN, 0, 0));
  NULL_POINTER(seasonc_city_set_tile(NULL, 0, 0, 0, 0));
  assert(first_fixture(city) == changed && first_fixture(later) == derived);

  FETCH(save, length, seasonc_city_save, city);
  OK(seasonc_city_restore(later, save, length));
  EXPECT(SEASONC_STATUS_WRONG_DIGEST, seasonc_city_restore(other, save, length));
  EXPECT(SEASONC_STATUS_DAMAGED, seasonc_city_restore(later, save, length - 1));
  EXPECT(SEASONC_STATUS_DAMAGED, seasonc_city_restore(later, NULL, 0));
  NULL_POINTER(seasonc_city_restore(later, NULL, length));
  assert(first_fixture(later) == changed);
  OK(seasonc_city_revert_tile(later, 0, 0));
  NULL_POINTER(seasonc_city_revert_tile(NULL, 0, 0));
  assert(first_fixture(later) == derived);
  free(save), seasonc_city_free(other), seasonc_city_free(later), seasonc_city_free(city);
}

// The plot in the middle of the first district.
static SeasoncPlot hub(SeasoncCity *city, SeasoncDistrict first) {
  SeasoncChunk chunk;
  OK(seasonc_city_chunk(city, first.first_tile[0] / 64 + 4, first.first_tile[1] / 64 + 4, &chunk));
  return chunk.plots[chunk.plot_indices[32 * 64 + 32]];
}

static void prosperity_shows_in_plots(SeasoncAtlas *atlas, SeasoncText id) {
  SeasoncCity *city;
  SeasoncDistrict *districts;
  size_t count;
  bool has_changed;
  OK(seasonc_city_open(season, atlas, id.bytes, id.length, &city));
  OK(seasonc_city_set_prosperity(city, 0, 0, &has_changed));
  FETCH(districts, count, seasonc_city_districts, city);
  assert(districts[0].prosperity == 0 && districts[0].baseline > 0 && districts[0].kind.length > 0);
  assert(hub(city, districts[0]).condition == SEASONC_CONDITION_BROKEN);
  OK(seasonc_city_set_prosperity(city, 0, 1000, &has_changed));
  assert(has_changed && hub(city, districts[0]).condition == SEASONC_CONDITION_INTACT);
  OK(seasonc_city_set_prosperity(city, 0, 999, &has_changed));
  assert(!has_changed && hub(city, districts[0]).is_lit);
  OK(seasonc_city_set_alive(city, false));
  assert(!hub(city, districts[0]).is_lit);
  NOT_FOUND(seasonc_city_set_prosperity(city, (uint32_t)count, 0, &has_changed));
  NULL_POINTER(seasonc_city_set_prosperity(city, 0, 0, NULL));
  NULL_POINTER(seasonc_city_set_alive(NULL, true));
  free(districts), seasonc_city_free(city);
}

static void *work(void *loader) {
  for (bool has_worked = true; has_worked;) OK(seasonc_loader_work(loader, &has_worked));
  return NULL;
}

static void the_loader_answers_once_it_has_worked(SeasoncText body_name, SeasoncSettlement town) {
  SeasoncLoader *loader;
  SeasoncAtlas *atlas;
  SeasoncCity *city;
  SeasoncText named[16];
  SeasoncDegrees degrees;
  size_t count, length = (size_t)((const char *)memchr(town.id.bytes, '/', town.id.length) - town.id.bytes);
  // A budget of one byte keeps the player's body alone.
  OK(seasonc_loader_open(season, 1, &loader));
  OK(seasonc_loader_read(loader, body_name.bytes, body_name.length, named, 16, &count));
  assert(count >= 1 && named[0].length == length && !memcmp(named[0].bytes, town.id.bytes, length));
  OK(seasonc_loader_enter(loader, town.id.bytes, length));
  OK(seasonc_loader_atlas(loader, town.id.bytes, length, &atlas));
  OK(seasonc_loader_city(loader, town.id.bytes, town.id.length, &city));
  assert(!atlas && !city);

  pthread_t helper;
  pthread_create(&helper, NULL, work, loader);
  work(loader);
  pthread_join(helper, NULL);
  OK(seasonc_loader_atlas(loader, town.id.bytes, length, &atlas));
  OK(seasonc_loader_city(loader, town.id.bytes, town.id.length, &city));
  NOT_FOUND(seasonc_loader_enter(loader, "nowhere", 7));
  NOT_FOUND(seasonc_loader_atlas(loader, "nowhere", 7, &atlas));
  NOT_FOUND(seasonc_loader_city(loader, town.id.bytes, length + 1, &city));
  INVALID(seasonc_loader_read(loader, "\xff", 1, named, 16, &count));
  NULL_POINTER(seasonc_loader_work(loader, NULL));
  NULL_POINTER(seasonc_loader_open(NULL, 0, &loader));
  // What it gave outlives it.
  seasonc_loader_free(loader);
  OK(seasonc_city_degrees(city, 0, 0, &degrees));
  OK(seasonc_atlas_nearest_settlement(atlas, degrees.lat, degrees.lon, &town));
  assert(fabs(degrees.lon - town.lon) < 1e-9);
  seasonc_city_free(city), seasonc_atlas_free(atlas);
}

static void atlases_and_cities_answer(void) {
  SeasoncText *bodies;
  SeasoncAtlas *atlas = NULL;
  SeasoncAtlasInfo info = {0};
  size_t count;
  NOT_FOUND(seasonc_atlas_open(season, "nowhere", 7, &atlas));
  FETCH(bodies, count, seasonc_season_bodies, season);
  for (size_t at = 0; info.settlements < 2 || info.provinces < 2; at++) {
    assert(at < count);
    seasonc_atlas_free(atlas);
    OK(seasonc_atlas_open(season, bodies[at].bytes, bodies[at].length, &atlas));
    OK(seasonc_atlas_info(atlas, &info));
  }
  SeasoncSettlement *towns, town;
  SeasoncPlace place;
  float *heights;
  uint32_t *provinces, *neighbours;
  FETCH(towns, count, seasonc_atlas_settlements, atlas);
  assert(count == info.settlements);
  OK(seasonc_atlas_nearest_settlement(atlas, info.south, info.west, &town));
  OK(seasonc_atlas_place(atlas, town.lat, town.lon, &place));
  INVALID(seasonc_atlas_place(atlas, NAN, 0, &place));
  FETCH(heights, count, seasonc_atlas_heights, atlas);
  FETCH(provinces, count, seasonc_atlas_provinces, atlas);
  size_t cell = 0;
  while (cell < count && (heights[cell] != place.height || provinces[cell] != town.province_id)) cell++;
  assert(cell < count && count == (size_t)info.width * info.height);
  FETCH(neighbours, count, seasonc_atlas_neighbours, atlas, town.province_id);
  NOT_FOUND(seasonc_atlas_neighbours(atlas, 0, NULL, 0, &count));
  an_outline_goes_round_its_town(atlas, town);
  a_save_keeps_changed_tiles(atlas, town.id, towns[towns[0].id.bytes == town.id.bytes].id);
  prosperity_shows_in_plots(atlas, town.id);
  the_loader_answers_once_it_has_worked(info.name, town);

  SeasoncCity *city;
  SeasoncChunk chunk;
  SeasoncDegrees degrees;
  NOT_FOUND(seasonc_city_open(season, atlas, "a/b", 3, &city));
  OK(seasonc_city_open(season, atlas, town.id.bytes, town.id.length, &city));
  seasonc_atlas_free(atlas);
  NOT_FOUND(seasonc_city_chunk(city, INT32_MAX, INT32_MIN, &chunk));
  NULL_POINTER(seasonc_city_chunk(NULL, 0, 0, &chunk));
  OK(seasonc_city_degrees(city, 0, 0, &degrees));
  assert(fabs(degrees.lat - town.lat) < 1e-9);
  assert(seasonc_fixture_name(1).length == 4 && seasonc_zoning_name(-1).length == 0);
  seasonc_city_free(city);
  free(neighbours), free(provinces), free(heights), free(towns), free(bodies);
}

static void short_buffers_stay_untouched(void) {
  SeasoncVec3 two[2] = {{7, 7, 7}, {7, 7, 7}};
  SeasoncAnchor *anchors;
  size_t count = 0;
  EXPECT(SEASONC_STATUS_SHORT_BUFFER, seasonc_strate_route(descent, 0, two, 2, &count));
  assert(count > 2 && two[0].x == 7);
  NULL_POINTER(seasonc_strate_route(descent, 0, NULL, 2, &count));
  NULL_POINTER(seasonc_strate_route(descent, 0, two, 2, NULL));
  INVALID(seasonc_strate_route(descent, 0, two, SIZE_MAX, &count));
  NOT_FOUND(seasonc_strate_route(descent, 9999, two, 2, &count));
  FETCH(anchors, count, seasonc_strate_anchors, descent, 1);
  free(anchors);
}

static void the_field_answers_numbers_alone(void) {
  SeasoncVec3 head = moved(feet, 0, 0, 1.2), under = moved(feet, 0, 0, -0.35);
  SeasoncSurface surface;
  SeasoncWater water;
  SeasoncClass verdict;
  SeasoncOccupancy voxels;
  SeasoncHit hit;
  uint32_t depth;
  float density, densities[2] = {7, 7};
  OK(seasonc_density(descent, under, &density));
  OK(seasonc_strate_at(descent, feet.z, &depth));
  OK(seasonc_surface(descent, feet, &surface));
  OK(seasonc_water(descent, head, &water));
  OK(seasonc_classify(descent, head, under, &verdict));
  OK(seasonc_segment(descent, head, under, &hit));
  OK(seasonc_occupancy(descent, 0, 0, 0, 100, &voxels));
  assert(density < 0 && depth == 1 && surface.facing == SEASONC_FACING_FLOOR && water.body == 0);
  assert(verdict == SEASONC_CLASS_UNKNOWN && hit.is_hit && voxels.rows[0] == 0);
  INVALID(seasonc_occupancy(descent, 0, INT32_MAX, 0, 0, &voxels));
  NULL_POINTER(seasonc_density(NULL, feet, &density));
  NULL_POINTER(seasonc_densities(descent, NULL, 2, densities));

  const double bad[] = {NAN, INFINITY, -INFINITY};
  for (int at = 0; at < 9; at++) {
    SeasoncVec3 point = moved(feet, at / 3 == 0 ? bad[at % 3] : 0, at / 3 == 1 ? bad[at % 3] : 0, at / 3 == 2 ? bad[at % 3] : 0);
    SeasoncView *view;
    INVALID(seasonc_density(descent, point, &density));
    INVALID(seasonc_densities(descent, (SeasoncVec3[]){feet, point}, 2, densities));
    INVALID(seasonc_surface(descent, point, &surface));
    INVALID(seasonc_water(descent, point, &water));
    INVALID(seasonc_classify(descent, feet, point, &verdict));
    INVALID(seasonc_ray(descent, feet, point, 1, &hit));
    INVALID(seasonc_segment(descent, point, feet, &hit));
    INVALID(seasonc_sweep(descent, feet, point, 1, DOWN, &hit));
    INVALID(seasonc_view_new(&(SeasoncSight){point, 8, 8, -INFINITY, INFINITY}, &view));
  }
  assert(densities[0] == 7);
}

// Pieces that are made by hand equal a scenery's.
static void bricks_make_the_same_pieces(void) {
  SeasoncView *view;
  SeasoncScenery *scenery;
  SeasoncPiece *handed, *made;
  SeasoncBrickId ids[18];
  SeasoncBrick *bricks[19];
  size_t count;
  OK(seasonc_view_new(&(SeasoncSight){feet, 1, 9, -INFINITY, INFINITY}, &view));
  OK(seasonc_scenery_new(&scenery));
  OK(seasonc_scenery_look(scenery, view));
  OK(seasonc_scenery_next(scenery, descent, &handed));
  OK(seasonc_view_around(view, handed->id, ids, 18, &count));
  for (size_t at = 0; at <= count; at++) OK(seasonc_brick_new(descent, at < count ? ids[at] : handed->id, &bricks[at]));
  OK(seasonc_piece_new(descent, bricks[count], (const SeasoncBrick *const *)bricks, count, &made));
  assert(made->index_count > 0 && made->index_count == handed->index_count);
  assert(!memcmp(made->vertices, handed->vertices, made->vertex_count * sizeof *made->vertices));
  NULL_POINTER(seasonc_piece_new(descent, bricks[0], (const SeasoncBrick *[]){NULL}, 1, &made));
  INVALID(seasonc_brick_new(descent, (SeasoncBrickId){.level = 200}, &bricks[0]));
  for (size_t at = 0; at <= count; at++) seasonc_brick_free(bricks[at]);

  EXPECT(SEASONC_STATUS_SHORT_BUFFER, seasonc_view_bricks(view, ids, 1, &count));
  look(scenery, (SeasoncSight){moved(feet, 500, 0, 0), 1, 1, -INFINITY, INFINITY});
  OK(seasonc_scenery_gone(scenery, ids, 18, &count));
  assert(count == 1 && ids[0].at[0] == handed->id.at[0]);
  seasonc_piece_free(made), seasonc_piece_free(handed), seasonc_scenery_free(scenery), seasonc_view_free(view);
}

static void faulty_logs_change_nothing(void) {
  SeasoncDescent *server, *rival;
  SeasoncRecord log[3], other[2];
  SeasoncTouched touched[3];
  SeasoncDigest before, after;
  SeasoncBrickId ids[27];
  SeasoncEdit pit = ball(feet, 900), wider = ball(feet, 901), huge = ball(feet, 99000), unknown = {.brush = 9};
  size_t count;
  OK(seasonc_descent_open(season, &server));
  OK(seasonc_descent_open(season, &rival));
  for (int at = 0; at < 3; at++) OK(seasonc_edit_propose(server, &pit, &log[at], touched));
  for (int at = 0; at < 2; at++) OK(seasonc_edit_propose(rival, &wider, &other[at], touched));
  OK(seasonc_touched_bricks(touched, 0, ids, 27, &count));
  assert(count >= 1);

  OK(seasonc_edit_digest(descent, &before));
  EXPECT(SEASONC_STATUS_LOG_GAP, seasonc_edit_apply(descent, (SeasoncRecord[]){log[0], log[2]}, 2, NULL));
  EXPECT(SEASONC_STATUS_WRONG_DIGEST, seasonc_edit_apply(descent, (SeasoncRecord[]){log[0], other[1]}, 2, NULL));
  log[2].bytes[50] ^= 1;
  EXPECT(SEASONC_STATUS_DAMAGED, seasonc_edit_apply(descent, log, 3, touched));
  NULL_POINTER(seasonc_edit_apply(descent, NULL, 1, NULL));
  NULL_POINTER(seasonc_edit_propose(descent, &pit, NULL, touched));
  NULL_POINTER(seasonc_edit_propose(descent, &pit, log, NULL));
  INVALID(seasonc_edit_propose(descent, &huge, log, touched));
  INVALID(seasonc_edit_propose(descent, &unknown, log, touched));
  OK(seasonc_edit_digest(descent, &after));
  assert(!memcmp(&before, &after, sizeof before));
  seasonc_descent_free(rival), seasonc_descent_free(server);
}

static void *dig_and_look(void *unused) {
  for (int round = 0; round < 10; round++) {
    SeasoncEdit pit = ball(moved(feet, round, 0, 0), 500);
    SeasoncRecord record;
    SeasoncTouched touched;
    SeasoncHit hit;
    OK(seasonc_edit_propose(descent, &pit, &record, &touched));
    OK(seasonc_ray(descent, moved(feet, round, 0, 0), DOWN, 0.4, &hit));
    assert(!hit.is_hit);
  }
  return unused;
}

static void threads_share_one_log(void) {
  pthread_t threads[4];
  size_t count;
  for (int at = 0; at < 4; at++) pthread_create(&threads[at], NULL, dig_and_look, NULL);
  for (int at = 0; at < 4; at++) pthread_join(threads[at], NULL);
  EXPECT(SEASONC_STATUS_SHORT_BUFFER, seasonc_edit_log(descent, 0, NULL, 0, &count));
  assert(count == 40);
}

static void another_rounding_mode_fails_the_self_test(void) {
  volatile float one = 1, tiny = 1e-20f;
  OK(seasonc_self_test(descent, 0));
  fesetround(FE_UPWARD);
  // Valgrind ignores the mode.
  if (one + tiny > one) EXPECT(SEASONC_STATUS_SELF_TEST_FAILED, seasonc_self_test(descent, 0));
  fesetround(FE_TONEAREST);
}

int main(int count, char **arguments) {
  assert(count == 2);
  files_are_checked(arguments[1]);
  OK(seasonc_season_open(arguments[1], NULL, &season));
  OK(seasonc_descent_open(season, &descent));
  SeasoncVec3 *route;
  size_t corners;
  FETCH(route, corners, seasonc_strate_route, descent, 1);
  feet = route[corners / 2];
  free(route);

  atlases_and_cities_answer();
  short_buffers_stay_untouched();
  bricks_make_the_same_pieces();
  faulty_logs_change_nothing();
  // A descent outlives its season's handle.
  seasonc_season_free(season);
  the_field_answers_numbers_alone();
  another_rounding_mode_fails_the_self_test();
  threads_share_one_log();
  seasonc_descent_free(descent);
}
