// The area of each quadrilateral inside a convex window, by Sutherland-Hodgman clipping.
// LAUNCH: threads=2097152 block=128 tolerance=1e-3
// ARGS: f32[4n]=-1.0..1.0 f32[16] out:f32[n] n 8
// HAND: shared
#include "bench.h"

constexpr int MAX_VERTICES = 16;

extern "C" __global__ void setup(const float4 *, float2 *normals, float *, int, int edges) {
  int t = thread_index();
  if (t < edges)
    normals[t] = make_float2(cospif(2.f * t / edges), sinpif(2.f * t / edges));
}

extern "C" __global__ void __launch_bounds__(128)
    polygon_clip(const float4 *squares, const float2 *normals, float *areas, int n, int edges) {
  int t = thread_index();
  if (t >= n)
    return;
  float4 square = squares[t];
  PRIVATE(float2, polygon, MAX_VERTICES);
  PRIVATE(float2, clipped, MAX_VERTICES);
  polygon[0] = make_float2(square.x + square.z, square.y + square.w);
  polygon[1] = make_float2(square.x - square.w, square.y + square.z);
  polygon[2] = make_float2(square.x - square.z, square.y - square.w);
  polygon[3] = make_float2(square.x + square.w, square.y - square.z);
  int count = 4;
  for (int edge = 0; edge < edges && count > 0; edge++) {
    float2 normal = normals[edge], from = polygon[count - 1];
    float from_depth = 1 - normal.x * from.x - normal.y * from.y;
    int kept = 0;
    for (int i = 0; i < count && kept + 2 <= MAX_VERTICES; i++) {
      float2 to = polygon[i];
      float to_depth = 1 - normal.x * to.x - normal.y * to.y;
      if ((from_depth < 0) != (to_depth < 0)) {
        float share = from_depth / (from_depth - to_depth);
        clipped[kept++] =
            make_float2(from.x + share * (to.x - from.x), from.y + share * (to.y - from.y));
      }
      if (to_depth >= 0)
        clipped[kept++] = to;
      from = to;
      from_depth = to_depth;
    }
    for (count = 0; count < kept; count++)
      polygon[count] = clipped[count];
  }
  float area = 0;
  for (int i = 0, before = count - 1; i < count; before = i++)
    area += polygon[before].x * polygon[i].y - polygon[i].x * polygon[before].y;
  areas[t] = area / 2;
}
