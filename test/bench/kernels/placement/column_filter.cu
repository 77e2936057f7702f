// A recursive filter, swept up and down columns of up to 80 levels.
// LAUNCH: threads=1048576 tolerance=1e-4
// ARGS: f32[72n]=0.0..1.0 f32[72]=0.1..2.0 out:f32[n] n 72
// HAND: shared
#include "bench.h"

constexpr int MAX_LEVELS = 80;

extern "C" __global__ void column_filter(const float *heat, const float *conductance, float *out,
                                         int n, int levels) {
  int t = thread_index();
  if (t >= n)
    return;
  PRIVATE(float, column, MAX_LEVELS);
  for (int k = 0; k < levels; k++)
    column[k] = heat[k * n + t];
  for (int step = 0; step < 4; step++) {
    float carried = 0;
    for (int k = 0; k < levels; k++)
      column[k] = carried = (column[k] + conductance[k] * carried) * 0.4f;
    for (int k = levels - 2; k >= 0; k--)
      column[k] = carried = column[k] + conductance[k] * 0.3f * carried;
  }
  float total = 0;
  for (int k = 0; k < levels; k++)
    total += column[k];
  out[t] = total;
}
