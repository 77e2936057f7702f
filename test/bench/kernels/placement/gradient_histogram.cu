// A histogram of oriented gradients: each sample votes for the two nearest of nine directions.
// LAUNCH: threads=1048576 block=256 tolerance=1e-4
// ARGS: u16[64n] out:f32[9n] n 64
// HAND: shared registers
#include "bench.h"

constexpr int DIRECTIONS = 9;

extern "C" __global__ void __launch_bounds__(256)
    gradient_histogram(const uchar2 *gradients, float *out, int n, int samples) {
  int t = thread_index();
  if (t >= n)
    return;
  PRIVATE_ZEROED(float, votes, DIRECTIONS);
  for (int i = 0; i < samples; i++) {
    uchar2 polar = gradients[i * n + t];
    float position = polar.x * (DIRECTIONS / 256.f);
    int lower = (int)position, upper = lower + 1 == DIRECTIONS ? 0 : lower + 1;
    votes[lower] += polar.y * (lower + 1 - position);
    votes[upper] += polar.y * (position - lower);
  }
  float norm = 1e-3f;
  for (int d = 0; d < DIRECTIONS; d++)
    norm += votes[d] * votes[d];
  for (int d = 0; d < DIRECTIONS; d++)
    out[d * n + t] = votes[d] * rsqrtf(norm);
}
