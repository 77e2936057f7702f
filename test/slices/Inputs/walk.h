// An array that only a slice or local memory can hold, and the pieces of a kernel around it.
#pragma once

#define PARAMETERS const unsigned *in, unsigned *out, int n

static __device__ __forceinline__ unsigned thread_in_block() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

static __device__ __forceinline__ unsigned thread_in_grid() {
  return blockIdx.x * blockDim.x * blockDim.y * blockDim.z + thread_in_block();
}

// Every element depends on the seed, so a slot that two threads share gives a wrong sum.
template <class T, int Count>
static __device__ __forceinline__ unsigned scramble(T (&a)[Count], unsigned x, int n) {
  for (int i = 0; i < Count; i++)
    a[i] = T(x + i);
#pragma nounroll
  for (int i = 0; i < n; i++) {
    x = x * 1664525 + 1013904223;
    a[(x >> 8) % Count] += T(x) ^ a[(x >> 20) % Count];
  }
  for (int i = 0; i < Count; i++)
    x = x * 31 + unsigned(a[i]);
  return x;
}

template <class T = unsigned, int Count = 16>
static __device__ __forceinline__ unsigned walk(unsigned seed, int n) {
  T a[Count];
  return scramble(a, seed, n);
}
