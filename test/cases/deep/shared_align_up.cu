// Dynamic shared memory is rounded up to 128 bytes by way of an integer.
// EXPECT: no-generic
// RUN: %compare %s
// RUN: %clang-cuda %load-plugin -O3 -S %s -o %t.ptx
// RUN: %expect %t.ptx
// LAUNCH: block=64 dynamic=384 args=floats,out
extern "C" __global__ void k(const float *in, float *out) {
  extern __shared__ char raw[];
  float *t = (float *)(((unsigned long long)raw + 127) & ~127ull);
  t[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = t[threadIdx.x ^ 1];
}
