// A tour of the runtime: tour PLANS.DB [HASH]
// It prints checksums of what it is told, and they are the same on every machine.
#include <inttypes.h>

#include "common.h"

// FNV-1a.
static void mix(uint32_t *sum, const void *bytes, size_t length) {
  for (size_t at = 0; at < length; at++) *sum = (*sum ^ ((const uint8_t *)bytes)[at]) * 16777619u;
}

static void visit_city(SeasoncSeason *season, SeasoncAtlas *atlas, SeasoncSettlement town) {
  SeasoncCity *city;
  SeasoncCityInfo info;
  SeasoncChunk chunk;
  OK(seasonc_city_open(season, atlas, town.id.bytes, town.id.length, &city));
  OK(seasonc_city_info(city, &info));
  uint32_t sum = 0;
  for (int32_t x = 0; x < info.chunks[0]; x++) {
    OK(seasonc_city_chunk(city, info.first_chunk[0] + x, info.first_chunk[1] + info.chunks[1] / 2, &chunk));
    mix(&sum, &chunk, offsetof(SeasoncChunk, plots));
    for (int at = 0; at < 256; at++) mix(&sum, &chunk.plots[at], offsetof(SeasoncPlot, is_lit) + 1);
  }
  printf("  %.*s: %" PRIu64 " people in %u districts, %.*s at the edge, tiles %08x\n", TEXT(town.name),
         town.population, info.districts, TEXT(seasonc_ground_name(chunk.ground[0])), sum);
  seasonc_city_free(city);
}

static void visit_body(SeasoncSeason *season, SeasoncText id) {
  SeasoncAtlas *atlas;
  SeasoncAtlasInfo info;
  OK(seasonc_atlas_open(season, id.bytes, id.length, &atlas));
  OK(seasonc_atlas_info(atlas, &info));
  printf("%.*s: %u by %u cells, %u provinces\n", TEXT(info.name), info.width, info.height, info.provinces);

  SeasoncSettlement town;
  double lat = (info.south + info.north) / 2, lon = (info.west + info.east) / 2;
  if (seasonc_atlas_nearest_settlement(atlas, lat, lon, &town) == SEASONC_STATUS_OK) {
    SeasoncPlace place;
    OK(seasonc_atlas_place(atlas, town.lat, town.lon, &place));
    printf("  %.*s at %.0f m, in %.*s\n", TEXT(place.biome), place.height, TEXT(place.province_name));
    visit_city(season, atlas, town);
  }
  seasonc_atlas_free(atlas);
}

// Takes every piece that is due. An engine would upload each, and stop when its frame is spent.
static void draw(SeasoncScenery *scenery, SeasoncDescent *descent, const char *label) {
  size_t pieces = 0, triangles = 0;
  uint32_t sum = 0;
  for (;; pieces++) {
    SeasoncPiece *piece;
    OK(seasonc_scenery_next(scenery, descent, &piece));
    if (!piece) break;
    triangles += piece->index_count / 3;
    mix(&sum, piece->vertices, piece->vertex_count * sizeof *piece->vertices);
    mix(&sum, piece->indices, piece->index_count * sizeof *piece->indices);
    mix(&sum, piece->water_vertices, piece->water_vertex_count * sizeof *piece->water_vertices);
    seasonc_piece_free(piece);
  }
  printf("  %s: %zu pieces, %zu triangles, %08x\n", label, pieces, triangles, sum);
}

static uint32_t rock_round(SeasoncDescent *descent, SeasoncVec3 middle) {
  enum { COUNT = 1000 };
  SeasoncVec3 points[COUNT];
  float densities[COUNT];
  for (int at = 0; at < COUNT; at++) points[at] = moved(middle, at % 10 - 5, at / 10 % 10 - 5, at / 100 - 5);
  OK(seasonc_densities(descent, points, COUNT, densities));
  uint32_t sum = 0;
  mix(&sum, densities, sizeof densities);
  return sum;
}

// Stands halfway along a strate's route, looks round and digs. Gives that place.
static SeasoncVec3 visit_strate(SeasoncDescent *server, uint32_t depth, SeasoncSeasonInfo season) {
  SeasoncStrateInfo info;
  SeasoncVec3 *route;
  SeasoncMaterial *materials;
  size_t corners, material_count;
  OK(seasonc_self_test(server, depth));
  OK(seasonc_strate_info(server, depth, &info));
  FETCH(route, corners, seasonc_strate_route, server, depth);
  FETCH(materials, material_count, seasonc_strate_materials, server, depth);
  SeasoncVec3 feet = route[corners / 2], eye = moved(feet, 0, 0, 1.6);
  printf("%.*s (%.*s): rock %08x\n", TEXT(info.name), TEXT(info.recipe), rock_round(server, feet));

  SeasoncHit ground, landing;
  double radius = season.player_radius;
  OK(seasonc_ray(server, eye, (SeasoncVec3){0, 0, -1}, 5, &ground));
  OK(seasonc_sweep(server, eye, eye, radius, (SeasoncVec3){0, 0, -5}, &landing));
  printf("  %.*s %.4f m down, where a ball lands after %.4f m\n", TEXT(materials[ground.surface.material].name),
         ground.distance, landing.distance);

  SeasoncScenery *scenery;
  OK(seasonc_scenery_new(&scenery));
  look(scenery, (SeasoncSight){eye, .near_distance = 3, .far_distance = 12, info.bottom, info.top});
  draw(scenery, server, "view");

  // The game's own edits must keep the route, and a player's need not.
  SeasoncRecord record;
  SeasoncTouched touched;
  SeasoncEdit pit = ball(feet, 1500);
  pit.is_automatic = true;
  EXPECT(SEASONC_STATUS_BREAKS_ROUTE, seasonc_edit_propose(server, &pit, &record, &touched));
  pit.is_automatic = false;
  OK(seasonc_edit_propose(server, &pit, &record, &touched));
  OK(seasonc_scenery_touch(scenery, &touched));
  draw(scenery, server, "after digging");

  seasonc_scenery_free(scenery);
  free(materials);
  free(route);
  return feet;
}

static void descend(SeasoncSeason *season, SeasoncSeasonInfo info) {
  SeasoncDescent *server, *joiner;
  SeasoncVec3 *pits = malloc(info.strates * sizeof *pits);
  OK(seasonc_descent_open(season, &server));
  for (uint32_t depth = 0; depth < info.strates; depth++) pits[depth] = visit_strate(server, depth, info);

  SeasoncRecord *log;
  size_t edits;
  FETCH(log, edits, seasonc_edit_log, server, 0);
  OK(seasonc_descent_open(season, &joiner));
  OK(seasonc_edit_apply(joiner, log, edits, NULL));
  for (uint32_t depth = 0; depth < info.strates; depth++) {
    uint32_t sum = rock_round(joiner, pits[depth]);
    if (sum != rock_round(server, pits[depth])) exit(1);
    printf("A late joiner has the server's rock at depth %u: %08x\n", depth, sum);
  }
  free(log);
  free(pits);
  seasonc_descent_free(joiner);
  seasonc_descent_free(server);
}

int main(int count, char **arguments) {
  if (count < 2) return fputs("usage: tour PLANS.DB [HASH]\n", stderr), 2;
  SeasoncSeason *season;
  SeasoncSeasonInfo info;
  OK(seasonc_season_open(arguments[1], count > 2 ? arguments[2] : NULL, &season));
  OK(seasonc_season_info(season, &info));
  printf("%.*s, %.*s\n", TEXT(info.title), TEXT(info.hash));

  SeasoncText *bodies;
  size_t body_count;
  FETCH(bodies, body_count, seasonc_season_bodies, season);
  for (size_t at = 0; at < body_count; at++) visit_body(season, bodies[at]);
  free(bodies);

  if (info.strates > 0) descend(season, info);
  seasonc_season_free(season);
}
