// A large by-value kernel argument is handed, again by value, to an inlined helper that indexes it at run time.
// EXPECT: no-stack
// RUN: %compare %s
// RUN: %clang-cuda %load-plugin -O3 -S %s -o %t.ptx
// RUN: %expect %t.ptx
struct Planes { float *src[3]; float *dst[3]; int pitch[3]; float gain[3][32]; };
static __device__ __forceinline__ void scale(Planes p, int c, int x, int y) {
  p.dst[c][y * p.pitch[c] + x] = p.src[c][y * p.pitch[c] + x] * p.gain[c][y & 31];
}
// LAUNCH: block=32 grid=1,40,3 args=32..64
extern "C" __global__ void k(Planes p) { scale(p, blockIdx.z, threadIdx.x, blockIdx.y); }
