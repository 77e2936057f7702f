// What the benchmark's kernels share. PRIVATE and its kin declare plain C arrays; only a
// hand-placed build replaces them, with the types of hand.h.
#pragma once

#include <stdint.h>

#ifdef HAND_BLOCK
#include "hand.h"
#else
#define PRIVATE(type, name, count) type name[count]
#define PRIVATE_ZEROED(type, name, count) type name[count] = {}
#define PRIVATE_2D(type, name, rows, columns) type name[rows][columns]
#define PRIVATE_BITS(type, name, count, bits) type name[count]
#define HAND_UNROLL
#endif

static __device__ __forceinline__ int thread_index() {
  return blockIdx.x * blockDim.x + threadIdx.x;
}

// A linear congruential generator, whose low bits are too regular to use.
static __device__ __forceinline__ unsigned next_random(unsigned &state) {
  return state = state * 1664525u + 1013904223u;
}

static __device__ __forceinline__ unsigned random_below(unsigned &state, unsigned bound) {
  return __umulhi(next_random(state), bound);
}
