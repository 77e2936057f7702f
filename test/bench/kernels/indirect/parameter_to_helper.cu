// Tone curves arrive as a by-value parameter, and go by value again to a helper that indexes them.
// LAUNCH: threads=2097152 tolerance=1e-5
// ARGS: value:f32[102]=0.0..1.0 f32[3n]=0.0..1.0 out:f32[3n] n 2048
#include "bench.h"

struct Correction {
  float gain[3][32], black[3], white[3];
};

static __device__ __forceinline__ float correct(Correction correction, int plane, int row,
                                                float value) {
  return fminf(value * correction.gain[plane][row % 32] + correction.black[plane],
               1 + correction.white[plane]);
}

extern "C" __global__ void parameter_to_helper(Correction correction, const float *in, float *out,
                                               int n, int width) {
  int t = thread_index();
  if (t >= n)
    return;
  for (int plane = 0; plane < 3; plane++)
    out[plane * n + t] = correct(correction, plane, t / width, in[plane * n + t]);
}
