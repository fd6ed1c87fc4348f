// The runtime of seasonc. Generated from the crate seasonc-capi: do not edit.
//
// Calls     A call that fails changes nothing, and seasonc_last_error tells why. No pointer may be
//           null unless its comment says so, and a null one is an error, not a crash.
// Handles   What *_open or *_new gives is yours, until you pass it to its *_free, which takes null
//           too. Handles may be freed in any order.
// Buffers   A call that takes `capacity` and `count` always sets `count`. If that exceeds `capacity`
//           it writes nothing else and gives SEASONC_STATUS_SHORT_BUFFER, so null and 0 ask the size.
// Threads   Any number of threads may use a handle at once, for edits too. A scenery is the exception.
// Frame     Metres, right-handed, with x east, y north and z up.

#ifndef SEASONC_H
#define SEASONC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The tiles in a chunk: 64 rows of 64, each half a metre square.
#define SEASONC_CHUNK_TILES 4096

// How a call ended.
typedef enum {
  SEASONC_STATUS_OK = 0,
  // A pointer is null.
  SEASONC_STATUS_NULL_POINTER = 1,
  // A number is not finite or breaks a limit, or a text is not UTF-8.
  SEASONC_STATUS_INVALID_ARGUMENT = 2,
  // The buffer is too short, and `count` holds the length that it needs.
  SEASONC_STATUS_SHORT_BUFFER = 3,
  // There is no such thing, or nothing at that place.
  SEASONC_STATUS_NOT_FOUND = 4,
  // The plan file cannot be read.
  SEASONC_STATUS_UNREADABLE = 5,
  // The plan file, the edit log or the save is cut short or altered.
  SEASONC_STATUS_DAMAGED = 6,
  // The plan file is another season or another build.
  SEASONC_STATUS_UNEXPECTED_HASH = 7,
  // A later release wrote the plan file, the edit or the save.
  SEASONC_STATUS_UNSUPPORTED = 8,
  // This thread does not compute the field as the compiler did.
  SEASONC_STATUS_SELF_TEST_FAILED = 9,
  // The automatic edit would break the route.
  SEASONC_STATUS_BREAKS_ROUTE = 10,
  // An edit is missing before this one, or it was applied already.
  SEASONC_STATUS_LOG_GAP = 11,
  // The edit was made in another season or after other edits, or the save in other streets.
  SEASONC_STATUS_WRONG_DIGEST = 12,
  // A fault in the library.
  SEASONC_STATUS_INTERNAL = 13,
} SeasoncStatus;

typedef enum {
  SEASONC_WATER_KIND_LAND = 0,
  SEASONC_WATER_KIND_SEA = 1,
  SEASONC_WATER_KIND_LAKE = 2,
  SEASONC_WATER_KIND_RIVER = 3,
  SEASONC_WATER_KIND_WETLAND = 4,
  SEASONC_WATER_KIND_FLOODPLAIN = 5,
} SeasoncWaterKind;

// The state in which to draw a district.
typedef enum {
  SEASONC_CONDITION_BROKEN,
  SEASONC_CONDITION_CRACKED,
  SEASONC_CONDITION_WORN,
  SEASONC_CONDITION_INTACT,
} SeasoncCondition;

// What is proved of a box.
typedef enum {
  SEASONC_CLASS_ROCK,
  SEASONC_CLASS_AIR,
  // It may hold both.
  SEASONC_CLASS_UNKNOWN,
} SeasoncClass;

typedef enum {
  SEASONC_FACING_FLOOR,
  SEASONC_FACING_WALL,
  SEASONC_FACING_CEILING,
} SeasoncFacing;

typedef enum {
  SEASONC_BRUSH_SPHERE,
  SEASONC_BRUSH_CAPSULE,
  SEASONC_BRUSH_BOX,
} SeasoncBrush;

// A loaded and verified body.
typedef struct SeasoncAtlas SeasoncAtlas;

// A meshed brick, with what the pieces round it need of it.
typedef struct SeasoncBrick SeasoncBrick;

// A settlement's districts and streets. Each handle has changed tiles and prosperity of its own.
typedef struct SeasoncCity SeasoncCity;

// A season's strates as one world, with its edits. Each strate is loaded when first needed.
typedef struct SeasoncDescent SeasoncDescent;

// Keeps the bodies and cities that the player is likely to need. Only `seasonc_loader_work` waits.
typedef struct SeasoncLoader SeasoncLoader;

// Hands out the pieces of a view from near to far, and each again only when it has changed. One
// thread at a time may use it.
typedef struct SeasoncScenery SeasoncScenery;

// An open plan file whose manifest is verified.
typedef struct SeasoncSeason SeasoncSeason;

typedef struct SeasoncStorage SeasoncStorage;

// Bricks that do not overlap. Their pieces have no open edge but at the view's border.
typedef struct SeasoncView SeasoncView;

// UTF-8 that does not end in a zero: print it with `%.*s`. It lasts as long as its handle.
typedef struct {
  const char *bytes;
  size_t length;
} SeasoncText;

// A body's map. Without a surface it has no cells.
typedef struct {
  SeasoncText name;
  uint32_t width;
  uint32_t height;
  // This and the next three are the map's edges, in degrees.
  double west;
  double south;
  double east;
  double north;
  uint32_t provinces;
  uint32_t settlements;
} SeasoncAtlasInfo;

// What is at a latitude and longitude. An id is 0, and a text empty, where there is no such thing.
typedef struct {
  // Of the ground or the sea floor.
  float height;
  // How hard it is to build there, from 0 to 1.
  float modification_cost;
  SeasoncWaterKind water;
  uint32_t water_body_id;
  uint32_t province_id;
  uint32_t location_id;
  SeasoncText province_name;
  // A token such as `boreal-forest`.
  SeasoncText biome;
  SeasoncText variant;
} SeasoncPlace;

// A corner of an outline. Each ring ends with its first corner again.
typedef struct {
  double lat;
  double lon;
  // Which piece of the outline it is on, from 0.
  uint32_t polygon;
  // 0 on that piece's outer ring, which runs anticlockwise, and from 1 on its holes.
  uint32_t ring;
} SeasoncCorner;

typedef struct {
  // `BODY/CITY`.
  SeasoncText id;
  SeasoncText name;
  SeasoncText economic_role;
  // The id of a corporation, or empty.
  SeasoncText owner;
  uint64_t population;
  // This and the next two are 0 in orbit.
  double lat;
  double lon;
  uint32_t province_id;
  bool is_orbital;
  bool is_capital;
} SeasoncSettlement;

typedef struct {
  // The column and the row of its top left chunk.
  int32_t first_chunk[2];
  // How many chunks it has across and down.
  int32_t chunks[2];
  uint32_t districts;
  // A hash of all that its tiles follow from, by which a save can tell that they moved.
  uint8_t geometry_hash[32];
} SeasoncCityInfo;

// What the tiles of one lot, or of one stretch of street, have in common.
typedef struct {
  // From 0, or -1 in the outskirts.
  int32_t district;
  // A code for `seasonc_zoning_name`, or -1 on a street.
  int8_t zoning;
  // 0 without a building.
  uint8_t storeys;
  // Which of a contested city's two street plans it belongs to.
  uint8_t quarter;
  // The same on all of a lot and unlike its neighbours', for picking roofs and paint.
  uint8_t variant;
  SeasoncCondition condition;
  // Whether its lamps and windows are lit, and people spawn on it.
  bool is_lit;
} SeasoncPlot;

// Each array but the last runs by rows.
typedef struct {
  // Codes for `seasonc_ground_name`.
  uint8_t ground[SEASONC_CHUNK_TILES];
  // Codes for `seasonc_fixture_name`.
  uint8_t fixtures[SEASONC_CHUNK_TILES];
  bool is_walkable[SEASONC_CHUNK_TILES];
  // Indices into `plots`.
  uint8_t plot_indices[SEASONC_CHUNK_TILES];
  SeasoncPlot plots[256];
} SeasoncChunk;

// A place on a body, in degrees.
typedef struct {
  double lat;
  double lon;
} SeasoncDegrees;

typedef struct {
  SeasoncText name;
  SeasoncText recipe;
  double top;
  double bottom;
  // Rock above this height is a cap that stands for the sky. Without one it is infinite.
  double sky;
  // Whether its route crosses an arena.
  bool is_boss;
  // This and the next three are sRGB colours.
  uint8_t ambient[3];
  uint8_t haze[3];
  uint8_t water[3];
  uint8_t lamps[3];
} SeasoncStrateInfo;

// A point or a vector.
typedef struct {
  double x;
  double y;
  double z;
} SeasoncVec3;

typedef struct {
  SeasoncText name;
  // How much light it gives, from 0.
  float glow;
  // The side of its tiles, or 0 when it is natural.
  float tile;
  // In sRGB.
  uint8_t colour[3];
} SeasoncMaterial;

// A cube of air on the ground, off the route, for the game's own set pieces.
typedef struct {
  SeasoncText tag;
  // The middle of its base.
  SeasoncVec3 base;
  double size;
} SeasoncAnchor;

// A change to the rock, in millimetres. It is at most 32 m across.
typedef struct {
  // A `SeasoncBrush`.
  uint32_t brush;
  // The centre, or a capsule's first end.
  int32_t at_mm[3];
  // A capsule's second end, or a box's half sides.
  int32_t extent_mm[3];
  // For a box, that of its edges: 0 leaves them sharp.
  int32_t radius_mm;
  // How far it melts into the rock, up to 2 m.
  int32_t blend_mm;
  // An index into the materials of the strate at its middle.
  uint8_t material;
  // Whether it becomes rock, not air.
  bool fills;
  // Whether the game itself wants it. It is then refused if it would break the route.
  bool is_automatic;
} SeasoncEdit;

// An edit as peers send and keep it. A log is these, one after another.
typedef struct {
  uint8_t bytes[96];
} SeasoncRecord;

// The box in which an edit may have changed the surface.
typedef struct {
  SeasoncVec3 least;
  SeasoncVec3 greatest;
} SeasoncTouched;

// Stands for a season and all its edits. Peers with one digest have the same rock.
typedef struct {
  uint8_t bytes[32];
} SeasoncDigest;

// A cube whose side is 8 m at level 0 and doubles up to level 5. `at` counts in those sides.
typedef struct {
  int32_t at[3];
  uint8_t level;
} SeasoncBrickId;

// What the nearest surface is, for a point on or beside it.
typedef struct {
  // The unit vector out of the rock.
  SeasoncVec3 normal;
  SeasoncFacing facing;
  // The strate whose materials and features the next two index.
  uint32_t depth;
  uint32_t material;
  // -1 when the point is a metre or more from any.
  int32_t feature;
} SeasoncSurface;

// All zero on dry land and in rock.
typedef struct {
  // Unique in the season.
  uint32_t body;
  // From the point up to the surface.
  float depth;
  // Metres a second.
  SeasoncVec3 flow;
  bool is_fall;
} SeasoncWater;

// The first rock in the way, or all zero.
typedef struct {
  bool is_hit;
  // How far it got. It is 0 for what starts in rock.
  double distance;
  SeasoncVec3 point;
  SeasoncSurface surface;
} SeasoncHit;

// Bit x of row `z * 32 + y` is set where the middle of that voxel is rock.
typedef struct {
  uint32_t rows[1024];
} SeasoncOccupancy;

// A square of 512 tiles.
typedef struct {
  // A word such as `residential`, which lasts for good.
  SeasoncText kind;
  // The column and the row of its top left tile.
  int32_t first_tile[2];
  // The prosperity that the season gave it, in thousandths.
  uint16_t baseline;
  // What the game last said.
  uint16_t prosperity;
  // While the city lives.
  SeasoncCondition condition;
} SeasoncDistrict;

// How far someone sees, and how well.
typedef struct {
  SeasoncVec3 eye;
  // Rock within this distance has the finest level, and each doubling of it one level more.
  double near_distance;
  // Rock beyond this is left out. For collision, make both distances the same.
  double far_distance;
  // Rock below this and above the next is left out. Both may be infinite.
  double bottom;
  double top;
} SeasoncSight;

// On a sharp edge several vertices have one position, each with its own normal.
typedef struct {
  // From the piece's origin.
  float position[3];
  float normal[3];
  // The strate whose materials the next indexes.
  uint16_t depth;
  uint16_t material;
} SeasoncVertex;

typedef struct {
  // From the piece's origin.
  float position[3];
  // Metres east and north in the season.
  float uv[2];
  // Metres a second.
  float flow[3];
  // Down to the rock, up to 8 m.
  float depth;
  // To the shore, up to 4 m, and negative under it.
  float shore;
  uint32_t body;
} SeasoncWaterVertex;

// All there is to draw in one brick. Each three indices are a triangle, anticlockwise when seen
// from the air. The arrays last until `seasonc_piece_free`.
typedef struct {
  SeasoncBrickId id;
  SeasoncVec3 origin;
  const SeasoncVertex *vertices;
  size_t vertex_count;
  const uint32_t *indices;
  size_t index_count;
  const SeasoncWaterVertex *water_vertices;
  size_t water_vertex_count;
  const uint32_t *water_indices;
  size_t water_index_count;
  // For the library alone.
  SeasoncStorage *storage;
} SeasoncPiece;

// What a season holds.
typedef struct {
  SeasoncText name;
  SeasoncText title;
  // In hex.
  SeasoncText hash;
  uint32_t bodies;
  uint32_t strates;
  // This and the next three describe the capsule for which the routes are proved, or are 0.
  double player_radius;
  double player_height;
  double player_step;
  double player_slope_degrees;
} SeasoncSeasonInfo;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Loads the body whose id is those `length` bytes.
SeasoncStatus seasonc_atlas_open(const SeasoncSeason *season,
                                 const char *body_id,
                                 size_t length,
                                 SeasoncAtlas **atlas);

void seasonc_atlas_free(SeasoncAtlas *atlas);

SeasoncStatus seasonc_atlas_info(const SeasoncAtlas *atlas, SeasoncAtlasInfo *info);

// Off the map it gives `SEASONC_STATUS_NOT_FOUND`.
SeasoncStatus seasonc_atlas_place(const SeasoncAtlas *atlas,
                                  double lat,
                                  double lon,
                                  SeasoncPlace *place);

// The height of every cell, north row first. It is NaN outside the map.
SeasoncStatus seasonc_atlas_heights(const SeasoncAtlas *atlas,
                                    float *heights,
                                    size_t capacity,
                                    size_t *count);

// The id of every cell's province, north row first, or 0 where there is no land.
SeasoncStatus seasonc_atlas_provinces(const SeasoncAtlas *atlas,
                                      uint32_t *ids,
                                      size_t capacity,
                                      size_t *count);

// The ids of the provinces that share an edge with one.
SeasoncStatus seasonc_atlas_neighbours(const SeasoncAtlas *atlas,
                                       uint32_t province_id,
                                       uint32_t *ids,
                                       size_t capacity,
                                       size_t *count);

// A province's outline, ring by ring. Neighbours share their edges exactly, and no ring crosses a
// globe's seam.
SeasoncStatus seasonc_atlas_outline(const SeasoncAtlas *atlas,
                                    uint32_t province_id,
                                    SeasoncCorner *corners,
                                    size_t capacity,
                                    size_t *count);

// Its settlements, in the order of their ids.
SeasoncStatus seasonc_atlas_settlements(const SeasoncAtlas *atlas,
                                        SeasoncSettlement *settlements,
                                        size_t capacity,
                                        size_t *count);

// The nearest settlement that is on the ground.
SeasoncStatus seasonc_atlas_nearest_settlement(const SeasoncAtlas *atlas,
                                               double lat,
                                               double lon,
                                               SeasoncSettlement *settlement);

// Why this thread's last failed call failed, in English. It lasts until the next one fails.
const char *seasonc_last_error(void);

// Lays out the settlement of an atlas whose full id is those `length` bytes.
SeasoncStatus seasonc_city_open(const SeasoncSeason *season,
                                const SeasoncAtlas *atlas,
                                const char *settlement_id,
                                size_t length,
                                SeasoncCity **city);

void seasonc_city_free(SeasoncCity *city);

SeasoncStatus seasonc_city_info(const SeasoncCity *city, SeasoncCityInfo *info);

// Derives one chunk, with its changed tiles. With the city's main edge at the top, x runs right and y down.
SeasoncStatus seasonc_city_chunk(const SeasoncCity *city,
                                 int32_t x,
                                 int32_t y,
                                 SeasoncChunk *chunk);

// Where a point given in tiles lies on its body, unless the city is in orbit.
SeasoncStatus seasonc_city_degrees(const SeasoncCity *city,
                                   double x,
                                   double y,
                                   SeasoncDegrees *degrees);

// A word such as `road`, which lasts for good. Past the last code it is empty.
SeasoncText seasonc_ground_name(uint8_t code);

// Like `seasonc_ground_name`, as in `wall`.
SeasoncText seasonc_fixture_name(uint8_t code);

// Like `seasonc_ground_name`, as in `residential`.
SeasoncText seasonc_zoning_name(int8_t code);

// Starts without edits. A season may have many descents, each with a log of its own.
SeasoncStatus seasonc_descent_open(const SeasoncSeason *season, SeasoncDescent **descent);

void seasonc_descent_free(SeasoncDescent *descent);

// Checks that the calling thread gets the compiler's bits at the points that a strate's plan
// carries. It takes about a millisecond.
SeasoncStatus seasonc_self_test(const SeasoncDescent *descent, uint32_t depth);

// The depth of the strate that holds a height. The first goes on upwards, and the last downwards.
SeasoncStatus seasonc_strate_at(const SeasoncDescent *descent, double z, uint32_t *depth);

SeasoncStatus seasonc_strate_info(const SeasoncDescent *descent,
                                  uint32_t depth,
                                  SeasoncStrateInfo *info);

// The line of the player's feet, from a strate's entrance to its exit.
SeasoncStatus seasonc_strate_route(const SeasoncDescent *descent,
                                   uint32_t depth,
                                   SeasoncVec3 *points,
                                   size_t capacity,
                                   size_t *count);

// What the `material` of a vertex, a surface or an edit indexes.
SeasoncStatus seasonc_strate_materials(const SeasoncDescent *descent,
                                       uint32_t depth,
                                       SeasoncMaterial *materials,
                                       size_t capacity,
                                       size_t *count);

SeasoncStatus seasonc_strate_anchors(const SeasoncDescent *descent,
                                     uint32_t depth,
                                     SeasoncAnchor *anchors,
                                     size_t capacity,
                                     size_t *count);

// Makes an edit on the server, and gives the record to send to peers.
SeasoncStatus seasonc_edit_propose(const SeasoncDescent *descent,
                                   const SeasoncEdit *edit,
                                   SeasoncRecord *record,
                                   SeasoncTouched *touched);

// Applies the server's next `count` records: all of them, or none. `touched` takes a box for each,
// and may be null.
SeasoncStatus seasonc_edit_apply(const SeasoncDescent *descent,
                                 const SeasoncRecord *records,
                                 size_t count,
                                 SeasoncTouched *touched);

// The records from number `first` on, which a peer that has that many lacks.
SeasoncStatus seasonc_edit_log(const SeasoncDescent *descent,
                               size_t first,
                               SeasoncRecord *records,
                               size_t capacity,
                               size_t *count);

SeasoncStatus seasonc_edit_digest(const SeasoncDescent *descent, SeasoncDigest *digest);

// The bricks of a level that must be meshed again, with every piece that is made from them.
SeasoncStatus seasonc_touched_bricks(const SeasoncTouched *touched,
                                     uint8_t level,
                                     SeasoncBrickId *bricks,
                                     size_t capacity,
                                     size_t *count);

// About the distance to the rock, up to 3 m. Negative is rock.
SeasoncStatus seasonc_density(const SeasoncDescent *descent, SeasoncVec3 point, float *density);

// The density at `count` points, with the same bits as one at a time, and faster.
SeasoncStatus seasonc_densities(const SeasoncDescent *descent,
                                const SeasoncVec3 *points,
                                size_t count,
                                float *densities);

// Whether the box between two opposite corners is proved to be all rock or all air.
SeasoncStatus seasonc_classify(const SeasoncDescent *descent,
                               SeasoncVec3 corner,
                               SeasoncVec3 opposite,
                               SeasoncClass *verdict);

SeasoncStatus seasonc_surface(const SeasoncDescent *descent,
                              SeasoncVec3 point,
                              SeasoncSurface *surface);

SeasoncStatus seasonc_water(const SeasoncDescent *descent, SeasoncVec3 point, SeasoncWater *water);

// The first rock within `reach` in a direction, whose length does not matter.
SeasoncStatus seasonc_ray(const SeasoncDescent *descent,
                          SeasoncVec3 from,
                          SeasoncVec3 direction,
                          double reach,
                          SeasoncHit *hit);

// The first rock on a segment, to a millimetre. No rock a centimetre thick is missed.
SeasoncStatus seasonc_segment(const SeasoncDescent *descent,
                              SeasoncVec3 from,
                              SeasoncVec3 to,
                              SeasoncHit *hit);

// Where a capsule first touches rock as it moves, to a centimetre. `base` and `top` are the
// middles of its caps.
SeasoncStatus seasonc_sweep(const SeasoncDescent *descent,
                            SeasoncVec3 base,
                            SeasoncVec3 top,
                            double radius,
                            SeasoncVec3 motion,
                            SeasoncHit *hit);

// The voxels of the 8 m brick that is `x` east, `y` north and `z` up from the middle of a strate's
// bottom.
SeasoncStatus seasonc_occupancy(const SeasoncDescent *descent,
                                uint32_t depth,
                                int32_t x,
                                int32_t y,
                                int32_t z,
                                SeasoncOccupancy *occupancy);

// Replaces a tile in every chunk that is derived from now on. It takes the codes of a chunk.
SeasoncStatus seasonc_city_set_tile(const SeasoncCity *city,
                                    int32_t x,
                                    int32_t y,
                                    uint8_t ground,
                                    uint8_t fixture);

// Lets a tile be as derived again.
SeasoncStatus seasonc_city_revert_tile(const SeasoncCity *city, int32_t x, int32_t y);

// Its changed tiles, for a save. Equal changes give equal bytes.
SeasoncStatus seasonc_city_save(const SeasoncCity *city,
                                uint8_t *bytes,
                                size_t capacity,
                                size_t *count);

// Puts a save's changed tiles in place of its own.
SeasoncStatus seasonc_city_restore(const SeasoncCity *city, const uint8_t *bytes, size_t length);

// What the `district` of a plot indexes, from the city's hub outwards.
SeasoncStatus seasonc_city_districts(const SeasoncCity *city,
                                     SeasoncDistrict *districts,
                                     size_t capacity,
                                     size_t *count);

// Moves a district's prosperity, in thousandths. Only when its condition has changed need it be
// drawn again, and a value that hovers at a threshold does not change it.
SeasoncStatus seasonc_city_set_prosperity(const SeasoncCity *city,
                                          uint32_t district,
                                          uint16_t prosperity,
                                          bool *has_changed);

// A city that is not alive is a ghost town: all of it is broken and dark.
SeasoncStatus seasonc_city_set_alive(const SeasoncCity *city, bool is_alive);

// It keeps up to `budget` bytes, or 128 MiB if that is 0, and always the player's body.
SeasoncStatus seasonc_loader_open(const SeasoncSeason *season,
                                  size_t budget,
                                  SeasoncLoader **loader);

void seasonc_loader_free(SeasoncLoader *loader);

// Does the most urgent step on this thread, and says whether there was one. Call it from as many
// threads as you can spare. A body that fails its hash gives its error here, once.
SeasoncStatus seasonc_loader_work(const SeasoncLoader *loader, bool *has_worked);

// The player has come to a body. It goes first, and those one gate away move up.
SeasoncStatus seasonc_loader_enter(const SeasoncLoader *loader, const char *body_id, size_t length);

// The player sees this text. It gives the ids of the bodies that the text names, which move up even
// if the buffer is too short.
SeasoncStatus seasonc_loader_read(const SeasoncLoader *loader,
                                  const char *text,
                                  size_t length,
                                  SeasoncText *body_ids,
                                  size_t capacity,
                                  size_t *count);

// Like `seasonc_atlas_open` if the body is ready. If not, it gives null and the body moves up.
SeasoncStatus seasonc_loader_atlas(const SeasoncLoader *loader,
                                   const char *body_id,
                                   size_t length,
                                   SeasoncAtlas **atlas);

// Like `seasonc_city_open` if the city is laid out. If not, it gives null and the city moves up.
SeasoncStatus seasonc_loader_city(const SeasoncLoader *loader,
                                  const char *settlement_id,
                                  size_t length,
                                  SeasoncCity **city);

SeasoncStatus seasonc_view_new(const SeasoncSight *sight, SeasoncView **view);

void seasonc_view_free(SeasoncView *view);

// Its bricks from near to far.
SeasoncStatus seasonc_view_bricks(const SeasoncView *view,
                                  SeasoncBrickId *bricks,
                                  size_t capacity,
                                  size_t *count);

// The other bricks, 18 at the most, that a brick's piece is made from.
SeasoncStatus seasonc_view_around(const SeasoncView *view,
                                  SeasoncBrickId id,
                                  SeasoncBrickId *bricks,
                                  size_t capacity,
                                  size_t *count);

// Meshes the inside of a brick, without looking at any other. This is nearly all of the work.
SeasoncStatus seasonc_brick_new(const SeasoncDescent *descent,
                                SeasoncBrickId id,
                                SeasoncBrick **brick);

void seasonc_brick_free(SeasoncBrick *brick);

// A brick with its seam and its water, given the `count` bricks of `seasonc_view_around`.
SeasoncStatus seasonc_piece_new(const SeasoncDescent *descent,
                                const SeasoncBrick *brick,
                                const SeasoncBrick *const *around,
                                size_t count,
                                SeasoncPiece **piece);

void seasonc_piece_free(SeasoncPiece *piece);

SeasoncStatus seasonc_scenery_new(SeasoncScenery **scenery);

void seasonc_scenery_free(SeasoncScenery *scenery);

// Turns to a copy of a view.
SeasoncStatus seasonc_scenery_look(SeasoncScenery *scenery, const SeasoncView *view);

// The pieces that the last `seasonc_scenery_look` left out of the view.
SeasoncStatus seasonc_scenery_gone(const SeasoncScenery *scenery,
                                   SeasoncBrickId *bricks,
                                   size_t capacity,
                                   size_t *count);

// Outdates what an edit has touched.
SeasoncStatus seasonc_scenery_touch(SeasoncScenery *scenery, const SeasoncTouched *touched);

// The nearest piece that is new or has changed, or null once there is none. It replaces the last
// piece with its id, and may be empty.
SeasoncStatus seasonc_scenery_next(SeasoncScenery *scenery,
                                   const SeasoncDescent *descent,
                                   SeasoncPiece **piece);

// Opens `plans.db` or `approved.db`. With a null `expected_hash` the file is only checked against
// itself, which finds damage but not a deliberate change.
SeasoncStatus seasonc_season_open(const char *path,
                                  const char *expected_hash,
                                  SeasoncSeason **season);

// Like `seasonc_season_open`, for a file in memory. The bytes are copied.
SeasoncStatus seasonc_season_open_bytes(const uint8_t *bytes,
                                        size_t length,
                                        const char *expected_hash,
                                        SeasoncSeason **season);

void seasonc_season_free(SeasoncSeason *season);

SeasoncStatus seasonc_season_info(const SeasoncSeason *season, SeasoncSeasonInfo *info);

// The ids of its bodies, in order.
SeasoncStatus seasonc_season_bodies(const SeasoncSeason *season,
                                    SeasoncText *ids,
                                    size_t capacity,
                                    size_t *count);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* SEASONC_H */
