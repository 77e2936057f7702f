// A fallback body keeps its frame. The report and the check say so, and a bound removes it.
// REQUIRES: ptxas
// RUN: %onchip report %s %quick --options place=shared | FileCheck %s
// RUN: %exits 1 %onchip check %s %quick --options place=shared --max-stack 0 2>&1 | grep 'note: .*fallback body'
// RUN: %onchip check %s %quick --options place=shared --max-stack 0 --block-size 128

// CHECK: stack bytes 128 128
// CHECK: note: the figures include a fallback body
__global__ void k(int *data, int n) {
  int counts[32] = {};
  for (int i = 0; i < n; i++) {
    counts[data[i * blockDim.x + threadIdx.x] & 31]++;
    __syncthreads();
  }
  data[threadIdx.x] = counts[n & 31];
}
