// Seven 64-bit sums; the final reduce loop has a constant trip count, a big body and no unroll pragma.
// EXPECT: no-stack
// RUN: %compare %s
// RUN: %clang-cuda %load-plugin -O3 -S %s -o %t.ptx
// RUN: %expect %t.ptx
static __device__ __forceinline__ long long warp_sum(long long v) {
#pragma unroll
  for (int d = 16; d; d >>= 1) {
    unsigned lo = __shfl_down_sync(~0u, (unsigned)v, d);
    unsigned hi = __shfl_down_sync(~0u, (unsigned)(v >> 32), d);
    v += (long long)(((unsigned long long)hi << 32) | lo);
  }
  return v;
}
// LAUNCH: block=64 block=288 args=-99999..99999,0,1000
extern "C" __global__ void k(const int *in, unsigned long long *out, int n) {
  long long s[7] = {};
  for (int i = threadIdx.x; i < n; i += blockDim.x) {
    long long v = in[i];
    s[0] += v; s[1] += v * v; s[2] += v > 0; s[3] += v < 0; s[4] += v & 255; s[5] += v >> 8; s[6] += v * i;
  }
  for (int j = 0; j < 7; j++) {
    long long t = warp_sum(s[j]);
    if ((threadIdx.x & 31) == 0) atomicAdd(out + j, (unsigned long long)t);
  }
}
