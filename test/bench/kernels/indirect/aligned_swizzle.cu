// Products of 32x32 tiles in dynamic shared memory, aligned up and XOR-swizzled through integers.
// LAUNCH: threads=4194304 block=256 shared=8320 tolerance=1e-4
// ARGS: f32[4n]=-1.0..1.0 f32[4n]=-1.0..1.0 out:f32[4n]
#include "bench.h"

constexpr int SIDE = 32;

static __device__ __forceinline__ float &at(float *tile, int row, int column) {
  return *(float *)((uintptr_t)(tile + row * SIDE + column) ^ (row % SIDE * sizeof(float)));
}

extern "C" __global__ void __launch_bounds__(256)
    aligned_swizzle(const float *a, const float *b, float *c) {
  extern __shared__ char raw[];
  float *left = (float *)(((uintptr_t)raw + 127) & ~(uintptr_t)127), *right = left + SIDE * SIDE;
  unsigned column = threadIdx.x % SIDE, first_row = threadIdx.x / SIDE,
           first = blockIdx.x * SIDE * SIDE;
  for (int row = first_row; row < SIDE; row += 8) {
    at(left, row, column) = a[first + row * SIDE + column];
    at(right, row, column) = b[first + row * SIDE + column];
  }
  __syncthreads();
  for (int row = first_row; row < SIDE; row += 8) {
    float sum = 0;
    for (int k = 0; k < SIDE; k++)
      sum += at(left, row, k) * at(right, column, k);
    c[first + row * SIDE + column] = sum;
  }
}
