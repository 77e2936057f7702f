// Whole-struct copy whose source is either global memory or a local zero value.
// EXPECT: no-stack no-generic
// RUN: %compare %s
// RUN: %clang-cuda %load-plugin -O3 -S %s -o %t.ptx
// RUN: %expect %t.ptx
// LAUNCH: block=64 args=floats,out,100
extern "C" __global__ void k(const float4 *in, float4 *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float4 pad = make_float4(0.f, 0.f, 0.f, (float)i);
  out[i] = i < n ? in[i] : pad;
}
