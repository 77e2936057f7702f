// A per-thread state struct goes by pointer to a non-inlined helper that touches two of its elements.
// EXPECT: no-stack
// RUN: %compare %s
// RUN: %clang-cuda %load-plugin -O3 -S %s -o %t.ptx
// RUN: %expect %t.ptx
struct State { float v[16]; };
static __device__ __noinline__ void mix(State *s, float x) { s->v[1] += s->v[9] * x; }
// LAUNCH: block=32 block=300 grid=1 args=floats,out
extern "C" __global__ void k(const float *in, float *out) {
  State s;
  for (int i = 0; i < 16; i++) s.v[i] = in[threadIdx.x + 32 * i];
  mix(&s, 2.f); mix(&s, s.v[4]);
  float r = 0;
  for (int i = 0; i < 16; i++) r += s.v[i];
  out[threadIdx.x] = r;
}
