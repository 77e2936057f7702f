// A non-inlined device function only reads its by-value struct, at a run-time index.
// EXPECT: no-stack
// RUN: %compare %s
// RUN: %clang-cuda %load-plugin -O3 -S %s -o %t.ptx
// RUN: %expect %t.ptx
struct Taps { const float *src; float w[20]; };
static __device__ __noinline__ float tap(Taps t, int i) { return t.w[i] * t.src[i]; }
// LAUNCH: block=64 args=words,0..19,out
extern "C" __global__ void k(Taps t, const int *sel, float *out) { out[threadIdx.x] = tap(t, sel[threadIdx.x]); }
