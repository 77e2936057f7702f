// The entropy of the 7x7 window around each pixel, from a histogram of 32 grey levels.
// LAUNCH: threads=1048576 tolerance=1e-4
// ARGS: u8[n] out:f32[n] n 1024
// HAND: shared registers
#include "bench.h"

constexpr int LEVELS = 32, RADIUS = 3, AREA = (2 * RADIUS + 1) * (2 * RADIUS + 1);

extern "C" __global__ void local_entropy(const uint8_t *image, float *out, int n, int width) {
  int t = thread_index();
  if (t >= n)
    return;
  int x = t % width, y = t / width, height = n / width;
  PRIVATE_ZEROED(int, counts, LEVELS);
  for (int dy = -RADIUS; dy <= RADIUS; dy++)
    for (int dx = -RADIUS; dx <= RADIUS; dx++) {
      int row = min(max(y + dy, 0), height - 1), column = min(max(x + dx, 0), width - 1);
      counts[image[row * width + column] / (256 / LEVELS)]++;
    }
  float entropy = 0;
  HAND_UNROLL
  for (int level = 0; level < LEVELS; level++) {
    float p = counts[level] * (1.f / AREA);
    if (p > 0)
      entropy -= p * __log2f(p);
  }
  out[t] = entropy;
}
