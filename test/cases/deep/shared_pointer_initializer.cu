// A brace-initialized plain array of shared pointers.
// EXPECT: no-stack no-generic
// RUN: %compare %s
// RUN: %clang-cuda %load-plugin -O3 -S %s -o %t.ptx
// RUN: %expect %t.ptx
// LAUNCH: block=128 grid=1 args=floats,0,0
// LAUNCH: block=128 grid=1 args=floats,1,1
extern "C" __global__ void k(float *out, int i, int j) {
  __shared__ float ping[128], pong[128];
  float *buf[2] = {ping, pong};
  buf[i][threadIdx.x] = out[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = buf[j][threadIdx.x ^ 1];
}
