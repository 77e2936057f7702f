// The nearest point in a k-d tree, with a stack of the far sides that are still to be searched.
// LAUNCH: threads=4194304 block=128
// ARGS: f32[2n]=0..2048 f32[8192]=0..2048 out:i32[n] n
// HAND: shared
#include "bench.h"

constexpr int NODES = 4096;

struct alignas(8) Pending {
  int node;
  float gap_squared;
};

// Each node's point lies on the plane that halves its cell, and anywhere along that plane.
extern "C" __global__ void setup(const float2 *, float2 *points, int *, int) {
  int node = thread_index();
  if (node < 1 || node >= NODES)
    return;
  float low[2] = {0, 0}, size[2] = {2048, 2048}, point[2];
  int axis = 0;
  for (int bit = 30 - __clz(node); bit >= 0; bit--, axis ^= 1) {
    size[axis] /= 2;
    low[axis] += (node >> bit & 1) * size[axis];
  }
  point[axis] = low[axis] + size[axis] / 2;
  point[axis ^ 1] = low[axis ^ 1] + (int)points[node].x % (int)size[axis ^ 1];
  points[node] = make_float2(point[0], point[1]);
}

extern "C" __global__ void __launch_bounds__(128)
    kd_nearest(const float2 *queries, const float2 *points, int *out, int n) {
  int t = thread_index();
  if (t >= n)
    return;
  float2 query = queries[t];
  PRIVATE(Pending, stack, 16);
  int depth = 0, nearest = -1;
  float best = 1e30f;
  stack[depth++] = {1, 0.f};
  while (depth > 0) {
    Pending next = stack[--depth];
    if (next.gap_squared >= best)
      continue;
    for (int node = next.node; node < NODES;) {
      float dx = query.x - points[node].x, dy = query.y - points[node].y;
      if (dx * dx + dy * dy < best) {
        best = dx * dx + dy * dy;
        nearest = node;
      }
      float gap = __clz(node) & 1 ? dx : dy;
      node = 2 * node + (gap >= 0);
      if (node < NODES)
        stack[depth++] = {node ^ 1, gap * gap};
    }
  }
  out[t] = nearest;
}
