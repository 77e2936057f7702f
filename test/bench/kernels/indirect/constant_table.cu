// Each thread builds a table of 64 step sizes from constants, for a noinline ADPCM decoder.
// LAUNCH: threads=2097152
// ARGS: u32[4n] out:i32[n] n 4
#include "bench.h"

struct Step {
  int size, rounding;
};

static __device__ Step make_step(int level) {
  Step step;
  step.size = 7 + level * level * level / 8;
  step.rounding = step.size / 8;
  return step;
}

#define FOUR(i) make_step(i), make_step(i + 1), make_step(i + 2), make_step(i + 3)
#define SIXTEEN(i) FOUR(i), FOUR(i + 4), FOUR(i + 8), FOUR(i + 12)

static __device__ __noinline__ int difference(const Step *steps, int level, unsigned code) {
  int magnitude = steps[level].size * (int)(code & 7) / 4 + steps[level].rounding;
  return code & 8 ? -magnitude : magnitude;
}

extern "C" __global__ void constant_table(const unsigned *codes, int *out, int n, int words) {
  int t = thread_index();
  if (t >= n)
    return;
  Step steps[64] = {SIXTEEN(0), SIXTEEN(16), SIXTEEN(32), SIXTEEN(48)};
  int sample = 0, level = 32;
  for (int w = 0; w < words; w++) {
    unsigned word = codes[w * n + t];
    for (int i = 0; i < 8; i++, word >>= 4) {
      sample += difference(steps, level, word & 15);
      level = min(max(level + 2 * (int)(word & 7) - 7, 0), 63);
    }
  }
  out[t] = sample;
}
