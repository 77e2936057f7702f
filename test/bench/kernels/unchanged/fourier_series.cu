// Sums of sines and cosines. The only arrays are libdevice's, for arguments that never occur here.
// LAUNCH: threads=1048576 tolerance=1e-3
// ARGS: f32[n]=-3.0..3.0 f32[256]=-1.0..1.0 out:f32[n] n 128
#include "bench.h"

extern "C" __global__ void fourier_series(const float *angles, const float2 *weights, float *out,
                                          int n, int terms) {
  int t = thread_index();
  if (t >= n)
    return;
  float angle = angles[t], sum = 0;
  for (int k = 0; k < terms; k++)
    sum += weights[k].x * cosf(k * angle) + weights[k].y * sinf(k * angle);
  out[t] = sum;
}
