// A constant table of 128 entries, read by a helper that is not inlined.
// EXPECT: no-stack
// RUN: %compare %s
// RUN: %clang-cuda %load-plugin -O3 -S %s -o %t.ptx
// RUN: %expect %t.ptx
struct Entry { unsigned mul, add; };
static __device__ Entry mk(unsigned m, unsigned a) { Entry e; e.mul = m; e.add = a; return e; }
#define R4(i) mk(3 * (i) + 1, (i) * (i)), mk(5 * (i) + 2, (i) ^ 9), mk(7 * (i) + 3, (i) + 40), mk(11 * (i) + 4, 99 - (i))
#define R32(i) R4(i), R4(i + 1), R4(i + 2), R4(i + 3), R4(i + 4), R4(i + 5), R4(i + 6), R4(i + 7)
static __device__ __noinline__ unsigned apply(const Entry *t, unsigned v) { return v * t[v & 127].mul + t[v & 127].add; }
// LAUNCH: block=300 grid=1
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
  Entry t[128] = {R32(0), R32(8), R32(16), R32(24)};
  out[threadIdx.x] = apply(t, in[threadIdx.x]);
}
