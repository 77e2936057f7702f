// Rays march through a periodic voxel grid, one face at a time, summing density.
// LAUNCH: threads=1048576 tolerance=1e-4
// ARGS: f32[3n]=-1.0..1.0 u8[4096] out:f32[n] n 128
// HAND: shared registers
#include "bench.h"

constexpr int SIDE = 16;

extern "C" __global__ void voxel_march(const float *directions, const uint8_t *density, float *out,
                                       int n, int steps) {
  int t = thread_index();
  if (t >= n)
    return;
  PRIVATE(int, cell, 3);
  PRIVATE(int, step, 3);
  PRIVATE(float, next, 3);
  PRIVATE(float, spacing, 3);
  for (int d = 0; d < 3; d++) {
    float direction = directions[d * n + t];
    cell[d] = SIDE / 2;
    step[d] = direction < 0 ? -1 : 1;
    spacing[d] = 1 / fmaxf(fabsf(direction), 1e-3f);
    next[d] = spacing[d] / 2;
  }
  float travelled = 0, depth = 0;
  for (int i = 0; i < steps; i++) {
    int axis = next[0] < next[1] ? (next[0] < next[2] ? 0 : 2) : (next[1] < next[2] ? 1 : 2);
    depth += (next[axis] - travelled) * density[(cell[2] * SIDE + cell[1]) * SIDE + cell[0]];
    travelled = next[axis];
    next[axis] += spacing[axis];
    cell[axis] = (cell[axis] + step[axis]) & (SIDE - 1);
  }
  out[t] = depth;
}
