// A generator's state goes by pointer to a noinline function, for a Monte Carlo estimate of pi.
// LAUNCH: threads=1048576
// ARGS: u32[4n] out:i32[n] n 128
#include "bench.h"

struct Generator {
  unsigned x, y, z, w, counter;
};

static __device__ __noinline__ unsigned draw(Generator *generator) {
  unsigned mixed = generator->x ^ generator->x << 11;
  generator->x = generator->y;
  generator->y = generator->z;
  generator->z = generator->w;
  generator->w ^= generator->w >> 19 ^ mixed ^ mixed >> 8;
  generator->counter += 362437;
  return generator->w + generator->counter;
}

extern "C" __global__ void struct_to_callee(const uint4 *seeds, int *out, int n, int samples) {
  int t = thread_index();
  if (t >= n)
    return;
  Generator generator = {seeds[t].x, seeds[t].y, seeds[t].z, seeds[t].w, 0};
  int inside = 0;
  for (int i = 0; i < samples; i++) {
    unsigned x = draw(&generator) >> 17, y = draw(&generator) >> 17;
    inside += x * x + y * y < 1u << 30;
  }
  out[t] = inside;
}
