// A callee saves the registers that it uses under any cap, so no attempt is spent on a larger one.
// REQUIRES: ptxas
// RUN: env ONCHIP_OPTIONS=ptxas=%ptxas %clang-cuda %load-plugin -O3 -S %s -o %t.ptx \
// RUN:   -Rpass-analysis=onchip 2>&1 | FileCheck %s --implicit-check-not='an attempt took'
// CHECK: an attempt took {{.*}} [would-spill]

static __device__ __attribute__((noinline)) unsigned walk(const unsigned *key, int depth) {
  unsigned bins[2] = {};
#pragma unroll 1
  for (int i = 0; i < depth; i++) {
    unsigned below = walk(key + i, i);
    bins[key[i] % 2] += below;
  }
  return bins[key[depth] % 2] + 1;
}

extern "C" __global__ void __launch_bounds__(128) saves(const unsigned *key, unsigned *out, int n) {
  out[threadIdx.x] = walk(key + threadIdx.x, n);
}
