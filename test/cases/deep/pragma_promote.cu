// The pragma asks for registers whatever the cost model thinks.
// EXPECT: no-stack no-shared
// RUN: %compare %s
// RUN: %clang-cuda %load-plugin -O3 -S %s -o %t.ptx
// RUN: %expect %t.ptx
// LAUNCH: block=64 block=300 grid=1 args=words,out,2000
extern "C" __global__ void k(const unsigned *in, float *out, int n) {
  #pragma promote_to_registers
  float sums[24];
  for (int j = 0; j < 24; j++) sums[j] = 0;
  for (int i = threadIdx.x; i < n; i += blockDim.x) sums[in[i] % 24] += i;
  for (int j = 0; j < 24; j++) out[j * blockDim.x + threadIdx.x] = sums[j];
}
