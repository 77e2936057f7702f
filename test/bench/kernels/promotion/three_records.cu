// The mean of each of three classes of samples, gathered in three records.
// LAUNCH: threads=1048576 tolerance=1e-5
// ARGS: f32[64n]=0.0..1.0 u8[64n]=0..3 out:f32[3n] n 64
// HAND: shared
#include "bench.h"

struct alignas(8) Bin {
  float sum;
  int hits;
};

extern "C" __global__ void three_records(const float *values, const uint8_t *classes, float *means,
                                         int n, int samples) {
  int t = thread_index();
  if (t >= n)
    return;
  PRIVATE_ZEROED(Bin, bins, 3);
  for (int i = 0; i < samples; i++) {
    int which = classes[i * n + t];
    bins[which].sum += values[i * n + t];
    bins[which].hits++;
  }
  for (int which = 0; which < 3; which++)
    means[which * n + t] = bins[which].sum / max(bins[which].hits, 1);
}
