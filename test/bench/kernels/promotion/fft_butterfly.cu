// A batch of 16-point transforms, each by radix-2 butterflies on a local array.
// LAUNCH: threads=2097152 tolerance=1e-4
// ARGS: f32[32n]=-1.0..1.0 out:f32[32n] n
// HAND: shared registers
#include "bench.h"

constexpr int POINTS = 16, STAGES = 4;

extern "C" __global__ void fft_butterfly(const float2 *in, float2 *out, int n) {
  int t = thread_index();
  if (t >= n)
    return;
  PRIVATE(float2, x, POINTS);
  HAND_UNROLL
  for (int i = 0; i < POINTS; i++)
    x[__brev(i) >> (32 - STAGES)] = in[i * n + t];
  HAND_UNROLL
  for (int stage = 0; stage < STAGES; stage++) {
    int half = 1 << stage;
    HAND_UNROLL
    for (int butterfly = 0; butterfly < POINTS / 2; butterfly++) {
      int k = butterfly % half, first = butterfly / half * 2 * half + k;
      float cosine = cospif((float)k / half), sine = -sinpif((float)k / half);
      float2 even = x[first], odd = x[first + half];
      float re = cosine * odd.x - sine * odd.y, im = cosine * odd.y + sine * odd.x;
      x[first] = make_float2(even.x + re, even.y + im);
      x[first + half] = make_float2(even.x - re, even.y - im);
    }
  }
  HAND_UNROLL
  for (int i = 0; i < POINTS; i++)
    out[i * n + t] = x[i];
}
