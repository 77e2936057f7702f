#pragma once

static __device__ __forceinline__ unsigned thread() {
  return blockIdx.x * blockDim.x + threadIdx.x;
}
