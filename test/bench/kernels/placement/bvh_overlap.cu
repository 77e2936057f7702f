// Collision broad phase: each query box walks a bounding-volume hierarchy with a stack.
// LAUNCH: threads=2097152
// ARGS: f32[2n]=0..1024 f32[8192] out:u32[n] n 48.0
// HAND: shared
#include "bench.h"

constexpr int LEAVES = 1024;

// A complete tree over a 1024 x 1024 square, halved along x and y in turn, with boxes that overlap.
extern "C" __global__ void setup(const float2 *, float4 *boxes, unsigned *, int, float) {
  int node = thread_index();
  if (node < 1 || node >= 2 * LEAVES)
    return;
  float low[2] = {0, 0}, size[2] = {1024, 1024};
  for (int bit = 30 - __clz(node), axis = 0; bit >= 0; bit--, axis ^= 1) {
    size[axis] /= 2;
    low[axis] += (node >> bit & 1) * size[axis];
  }
  boxes[node] = make_float4(low[0] - 4, low[1] - 4, low[0] + size[0] + 4, low[1] + size[1] + 4);
}

extern "C" __global__ void bvh_overlap(const float2 *centers, const float4 *boxes, unsigned *out,
                                       int n, float radius) {
  int t = thread_index();
  if (t >= n)
    return;
  float2 center = centers[t];
  PRIVATE(int, stack, 32);
  int depth = 0;
  unsigned hits = 0;
  stack[depth++] = 1;
  while (depth > 0) {
    int node = stack[--depth];
    float4 box = boxes[node];
    if (center.x + radius < box.x || center.y + radius < box.y || center.x - radius > box.z ||
        center.y - radius > box.w)
      continue;
    if (node >= LEAVES) {
      hits = hits * 31 + node;
    } else {
      stack[depth++] = 2 * node + 1;
      stack[depth++] = 2 * node;
    }
  }
  out[t] = hits;
}
