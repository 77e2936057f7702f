// A static that every thread indexes by its number bounds the block, and so frees registers.
// RUN: %clang-cuda -O3 %load-plugin -S %s -o - -mllvm -onchip-options=place=registers | FileCheck %s
// RUN: %compare %s --places registers --kernels 'plain|in_loop'

#define PARAMETERS const unsigned *in, unsigned *out, int n

// With 64 bins, it fits registers only where blocks are smaller than 1,024.
static __device__ __forceinline__ void count(PARAMETERS, const unsigned *tile) {
  __syncthreads();
  unsigned bins[64] = {};
  for (int i = 0; i < n; i++)
    bins[(in[blockIdx.x * 64 + threadIdx.x + i] + tile[i % 64]) % 64]++;
  out[blockIdx.x * 64 + threadIdx.x] = bins[in[threadIdx.x] % 64];
}

// CHECK-LABEL: .entry plain(
// CHECK-NOT: {{__local_depot|\.maxnreg}}
// LAUNCH: block=64 args=words,out,9
extern "C" __global__ void plain(PARAMETERS) {
  __shared__ unsigned tile[64];
  tile[threadIdx.x] = in[threadIdx.x];
  count(in, out, n, tile);
}

// Twice the 256 threads that the static allows must still launch.
// CHECK-LABEL: .entry with_slack(
// CHECK: .maxnreg 128
// CHECK-NOT: __local_depot
extern "C" __global__ void with_slack(PARAMETERS) {
  __shared__ unsigned tile[256];
  tile[threadIdx.x] = in[threadIdx.x];
  count(in, out, n, tile);
}

// CHECK-LABEL: .entry in_loop(
// CHECK-NOT: {{__local_depot|\.maxnreg}}
// LAUNCH: block=64 args=words,out,9
extern "C" __global__ void in_loop(PARAMETERS) {
  __shared__ unsigned tile[128];
#pragma nounroll
  for (int row = 0; row < 2; row++)
    tile[row * 64 + threadIdx.x] = in[row * 64 + threadIdx.x];
  count(in, out, n, tile);
}

// CHECK-LABEL: .entry guarded(
// CHECK: __local_depot
extern "C" __global__ void guarded(PARAMETERS) {
  __shared__ unsigned tile[64];
  if (threadIdx.x < n)
    tile[threadIdx.x] = in[threadIdx.x];
  count(in, out, n, tile);
}

// CHECK-LABEL: .entry wrapped(
// CHECK: __local_depot
extern "C" __global__ void wrapped(PARAMETERS) {
  __shared__ unsigned tile[64];
  tile[threadIdx.x % 64] = in[threadIdx.x % 64];
  count(in, out, n, tile);
}

// Sixteen rows of 64 threads fill the same tile.
// CHECK-LABEL: .entry has_rows(
// CHECK: __local_depot
extern "C" __global__ void has_rows(PARAMETERS) {
  __shared__ unsigned tile[64];
  tile[threadIdx.x] = in[threadIdx.x];
  count(in, out + threadIdx.y * 4096, n, tile);
}

// Tickets tell the rows apart.
// CHECK-LABEL: .entry takes_tickets(
// CHECK: __local_depot
extern "C" __global__ void takes_tickets(PARAMETERS, unsigned *tickets) {
  __shared__ unsigned tile[64];
  tile[threadIdx.x] = in[threadIdx.x];
  count(in, out + atomicAdd(tickets, 4096), n, tile);
}

// CHECK-LABEL: .entry exits(
// CHECK: __local_depot
extern "C" __global__ void exits(PARAMETERS) {
  __shared__ unsigned tile[64];
  if (threadIdx.x >= n)
    asm volatile("exit;");
  tile[threadIdx.x] = in[threadIdx.x];
  count(in, out, n, tile);
}

// CHECK-LABEL: .entry dynamic(
// CHECK: __local_depot
extern "C" __global__ void dynamic(PARAMETERS) {
  extern __shared__ unsigned any_size[];
  any_size[threadIdx.x] = in[threadIdx.x];
  count(in, out, n, any_size);
}
