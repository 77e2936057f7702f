// The loops that alone keep indices from being constant are unrolled, whatever LLVM's thresholds.
// RUN: %clang-cuda -O3 -fno-discard-value-names %load-plugin -mllvm -onchip-options=place=registers \
// RUN:   -Rpass=onchip -S %s -o %t.ptx 2>&1 | FileCheck %s
// RUN: not grep __local_depot %t.ptx
// RUN: %ptxas-verify %t.ptx
// RUN: %clang-cuda -O3 -S %s -o - | FileCheck %s --check-prefix=STOCK
// RUN: %compare %s --places auto,registers

#include "Inputs/thread.h"

static __device__ __forceinline__ unsigned mix(unsigned x, unsigned y) {
  x = (x ^ x >> 15) * 0x2c1b3c6d + y;
  x = (x ^ x >> 12) * 0x297a2d39 + y;
  x = (x ^ x >> 13) * 0x85ebca6b + y;
  return x ^ x >> 16;
}

// STOCK-LABEL: .entry constant_trips(
// STOCK: __local_depot
// CHECK: 'state' (128 bytes) is in registers [unroll]
// LAUNCH:
extern "C" __global__ void constant_trips(const unsigned *in, unsigned *out, int n) {
  unsigned state[32] = {};
  for (int round = 0; round < n / 16; round++)
    for (int i = 0; i < 32; i++)
      state[i] = mix(mix(state[i], in[thread() + round]), state[(i + 5) % 32]);
  out[thread()] = state[3] + state[31];
}

// STOCK-LABEL: .entry triangle(
// STOCK: __local_depot
// CHECK: 'row' (48 bytes) is in registers [unroll]
// LAUNCH:
extern "C" __global__ void triangle(const unsigned *in, unsigned *out) {
  unsigned row[12];
  for (int i = 0; i < 12; i++) {
    unsigned x = in[thread() + i];
    for (int j = 0; j < i; j++)
      x = mix(x, row[j]);
    row[i] = x;
  }
  out[thread()] = row[11];
}

// Only the array's size bounds these loops, and some threads fill it to the last element.
// STOCK-LABEL: .entry bounded_by_size(
// STOCK: __local_depot
// CHECK: 'cells' (40 bytes) is in registers [unroll]
// LAUNCH: args=0..10,words,out
extern "C" __global__ void bounded_by_size(const int *lengths, const unsigned *in, unsigned *out) {
  unsigned cells[10] = {}, x = 0;
  int length = lengths[thread()];
  for (int round = 0; round < 3 + length; round++)
    for (int i = 0; i < length; i++)
      cells[i] = x = mix(cells[i], x + in[thread() + round]);
  out[thread()] = x;
}

// The access doesn't run on every iteration, so the loop may go on past the array's end.
// CHECK: 'head' (24 bytes) is in registers
// LAUNCH: args=0..6,words,out,20
extern "C" __global__ void outlasts_array(const int *lengths, const unsigned *in, unsigned *out,
                                          int n) {
  unsigned head[6] = {}, x = 0;
  int length = lengths[thread()];
  for (int i = 0; i < n; i++) {
    x = mix(x, in[thread() + i]);
    if (i < length)
      head[i] = x;
  }
  out[thread()] = x + head[0] + 3 * head[2] + 5 * head[5];
}

// The index repeats, so two copies of the body are enough for any trip count.
// CHECK: 'sums' (8 bytes) is in registers
// LAUNCH: args=words,out,37
extern "C" __global__ void periodic(const unsigned *in, unsigned *out, int n) {
  unsigned sums[2] = {};
  for (int i = 0; i < n; i++)
    sums[i & 1] = mix(sums[i & 1], in[thread() + i]);
  out[thread()] = sums[0] - sums[1];
}

// CHECK: 'kept' (32 bytes) is in registers [unroll]
// LAUNCH: args=words,out,7
extern "C" __global__ void with_barriers(const unsigned *in, unsigned *out, int n) {
  __shared__ unsigned tile[64];
  unsigned kept[8] = {};
  for (int i = 0; i < n; i++) {
    tile[threadIdx.x] = in[thread() + i];
    __syncthreads();
    kept[i] = tile[63 - threadIdx.x];
    __syncthreads();
  }
  out[thread()] = kept[0] + 3 * kept[6] + 5 * kept[7];
}
