// Every caller of a non-inlined helper passes a shared pointer (load, store and atomic in the callee).
// EXPECT: no-generic
// RUN: %compare %s
// RUN: %clang-cuda %load-plugin -O3 -S %s -o %t.ptx
// RUN: %expect %t.ptx
static __device__ __noinline__ void tally(int *h, int v) { atomicAdd(h + (v & 127), 1); h[128 + threadIdx.x] += v; }
// LAUNCH: block=128
extern "C" __global__ void k(const int *in, int *out) {
  __shared__ int a[256], b[256];
  a[threadIdx.x] = b[threadIdx.x] = a[threadIdx.x + 128] = b[threadIdx.x + 128] = 0;
  __syncthreads();
  tally(a, in[threadIdx.x]); tally(b, in[threadIdx.x + 128]);
  __syncthreads();
  out[threadIdx.x] = a[threadIdx.x] + b[threadIdx.x + 128];
}
