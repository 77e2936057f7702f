// On unoptimised IR, the passes alone leave neither an alloca nor a cast.
// RUN: %clang-cuda -O0 -Xclang -disable-O0-optnone -S -emit-llvm %s -o - | %opt -passes=onchip -S \
// RUN:   | FileCheck %s --implicit-check-not=alloca --implicit-check-not=addrspacecast

// CHECK: store float {{.*}}, ptr addrspace(3)
// CHECK: load float, ptr addrspace(3)
extern "C" __global__ void k(const float *in, float *out, int which) {
  __shared__ float ping[64], pong[64];
  float *buffers[2] = {ping, pong};
  float pair[2] = {in[0], in[1]};
  int me = threadIdx.x;
  buffers[0][me] = pair[0];
  buffers[1][me] = pair[1];
  __syncthreads();
  float *from = which ? buffers[0] : buffers[1];
  out[me] = from[me ^ 1];
}
