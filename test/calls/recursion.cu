// A recursion is neither peeled into its caller nor copied for local and global pointers.
// RUN: %clang-cuda -O3 -g -fpass-plugin=%plugin -Rpass=onchip -S %s -o %t.ptx 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not="{{(inline|local-callee|global-callee)]}}"
// RUN: %ptxas-verify %t.ptx
// RUN: %compare %s

#include "../copies/Inputs/kernels.h"

struct Cover {
  unsigned count, bits, low, high;
};

// CHECK: is passed to its callees as scalars
static __device__ void split(const unsigned *words, int depth, Cover *result, unsigned *pool) {
  if (depth <= 0) {
    *result = {1, words[0], words[1], words[2]};
    return;
  }
  Cover left, right;
  split(words + 1, depth - 1, &left, pool);
  split(pool, depth - 2, &right, pool);
  *result = {left.count + right.count, left.bits ^ right.bits, left.low, right.high};
  for (int i = 0; i < depth; i++)
    result->bits += pool[(result->low + i) % 400]++;
}

// LAUNCH: block=32
extern "C" __global__ void recursion(BUFFERS) {
  unsigned pool[400];
  for (int i = 0; i < 400; i++)
    pool[i] = in[i];
  Cover cover;
  split(in + id(), n % 5, &cover, pool);
  out[id()] = cover.count + cover.bits + cover.low + cover.high;
}
