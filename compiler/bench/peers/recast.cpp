// Builds a navmesh with Recast, as its fastest settings allow: monotone regions and no detail mesh.
// It reads triangles as nine floats each, with y up, and prints its CPU seconds and its polygons.
#include <recastnavigation/Recast.h>

#include <cstdio>
#include <ctime>
#include <numeric>
#include <vector>

int main() {
  std::vector<float> corners;
  for (float triangle[9]; fread(triangle, sizeof triangle, 1, stdin) == 1;) corners.insert(corners.end(), triangle, triangle + 9);
  const int count = corners.size() / 9;
  std::vector<int> indices(count * 3);
  std::iota(indices.begin(), indices.end(), 0);

  // Our voxel, and the `unreal` player in such cells.
  const float cell = 0.25f, slope = 44;
  const int height = 8, step = 1, radius = 2;

  const clock_t start = clock();
  rcContext context(false);
  rcHeightfield solid;
  rcCompactHeightfield *open = rcAllocCompactHeightfield();
  rcContourSet *contours = rcAllocContourSet();
  rcPolyMesh *mesh = rcAllocPolyMesh();
  std::vector<unsigned char> areas(count);
  float least[3], greatest[3];
  int columns, rows;
  rcCalcBounds(corners.data(), count * 3, least, greatest);
  rcCalcGridSize(least, greatest, cell, &columns, &rows);
  rcMarkWalkableTriangles(&context, slope, corners.data(), count * 3, indices.data(), count, areas.data());
  if (!rcCreateHeightfield(&context, solid, columns, rows, least, greatest, cell, cell) ||
      !rcRasterizeTriangles(&context, corners.data(), areas.data(), count, solid, step))
    return 1;
  rcFilterLowHangingWalkableObstacles(&context, step, solid);
  rcFilterLedgeSpans(&context, height, step, solid);
  rcFilterWalkableLowHeightSpans(&context, height, solid);
  if (!rcBuildCompactHeightfield(&context, height, step, solid, *open) ||
      !rcErodeWalkableArea(&context, radius, *open) ||
      !rcBuildRegionsMonotone(&context, *open, 0, 64, 400) ||
      !rcBuildContours(&context, *open, 1.3f, 48, *contours) ||
      !rcBuildPolyMesh(&context, *contours, 6, *mesh))
    return 1;
  printf("%f %d\n", double(clock() - start) / CLOCKS_PER_SEC, mesh->npolys);
}
