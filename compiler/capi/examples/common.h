// What the C programs here share.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "seasonc.h"

// Ends the program unless a call gives that status.
#define EXPECT(status, call)                                                                  \
  do {                                                                                        \
    SeasoncStatus given = (call);                                                             \
    if (given != (status)) {                                                                  \
      fprintf(stderr, "line %d: status %d: %s\n", __LINE__, (int)given, seasonc_last_error()); \
      exit(1);                                                                                \
    }                                                                                         \
  } while (0)
#define OK(call) EXPECT(SEASONC_STATUS_OK, call)

// Asks a list's length, allocates it and fills it. The last arguments are the call's own.
#define FETCH(items, count, function, ...)                \
  do {                                                    \
    function(__VA_ARGS__, NULL, 0, &(count));             \
    (items) = malloc((count) * sizeof *(items) + 1);      \
    OK(function(__VA_ARGS__, (items), (count), &(count))); \
  } while (0)

// The arguments for "%.*s".
#define TEXT(text) (int)(text).length, (text).bytes

static inline SeasoncVec3 moved(SeasoncVec3 point, double east, double north, double up) {
  return (SeasoncVec3){point.x + east, point.y + north, point.z + up};
}

// A player's edit that carves a ball.
static inline SeasoncEdit ball(SeasoncVec3 at, int32_t radius_mm) {
  return (SeasoncEdit){
      .brush = SEASONC_BRUSH_SPHERE,
      .at_mm = {(int32_t)(at.x * 1000), (int32_t)(at.y * 1000), (int32_t)(at.z * 1000)},
      .radius_mm = radius_mm,
  };
}

static inline void look(SeasoncScenery *scenery, SeasoncSight sight) {
  SeasoncView *view;
  OK(seasonc_view_new(&sight, &view));
  OK(seasonc_scenery_look(scenery, view));
  seasonc_view_free(view);
}
