// Shared pointers in an array, assigned one by one, so clang makes no constant initializer.
// EXPECT: no-stack no-generic
// RUN: %compare %s
// RUN: %clang-cuda %load-plugin -O3 -S %s -o %t.ptx
// RUN: %expect %t.ptx
struct Stages { float *buf[2]; };
// LAUNCH: block=128 args=floats,out,5
extern "C" __global__ void k(const float *in, float *out, int n) {
  __shared__ float ping[128], pong[128];
  Stages s; s.buf[0] = ping; s.buf[1] = pong;
  s.buf[0][threadIdx.x] = in[threadIdx.x];
  for (int i = 0; i < n; i++) {
    __syncthreads();
    s.buf[~i & 1][threadIdx.x] = s.buf[i & 1][threadIdx.x] + s.buf[i & 1][(threadIdx.x + 1) & 127];
  }
  out[threadIdx.x] = s.buf[n & 1][threadIdx.x];
}
