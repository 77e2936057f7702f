// Plain and block-scoped atomics directly on a shared array.
// EXPECT: no-generic
// RUN: %compare %s
// RUN: %clang-cuda %load-plugin -O3 -S %s -o %t.ptx
// RUN: %expect %t.ptx
// LAUNCH: block=128
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
  __shared__ unsigned h[128];
  h[threadIdx.x] = 0;
  __syncthreads();
  unsigned v = in[threadIdx.x];
  atomicAdd(h + (v & 127), 1u);
  atomicAdd_block(h + (v >> 8 & 127), 2u);
  __syncthreads(); // a maximum doesn't commute with the sums
  atomicMax_block(h + (v >> 16 & 127), v >> 24);
  __syncthreads();
  out[threadIdx.x] = h[threadIdx.x];
}
