// Arrays that could move but shouldn't, each with the name of its reason.
// DEFINE: %{explain} = %clang-cuda -O3 -fno-discard-value-names %load-plugin -Rpass-missed=onchip \
// DEFINE:   -fno-caret-diagnostics -S %s -o %t.ptx
// RUN: %{explain} -DBUFFER 2>&1 | FileCheck %s --check-prefix=BUFFER
// RUN: %{explain} -DRARE 2>&1 | FileCheck %s --check-prefix=RARE
// RUN: %{explain} -DRARE -mllvm -onchip-options=place=local 2>&1 | FileCheck %s --check-prefix=LOCAL
// RUN: %{explain} -DRARE -mllvm -onchip-options=place=packed 2>&1 | FileCheck %s --check-prefix=WIDE
// RUN: %{explain} -DMANY=1 2>&1 | FileCheck %s --check-prefix=ALONE
// RUN: %{explain} -DMANY=12 2>&1 | FileCheck %s --check-prefix=TOGETHER
// RUN: %{explain} -DLOOP -DPRAGMA='_Pragma("nounroll")' -mllvm -onchip-options=slices=off 2>&1 \
// RUN:   | FileCheck %s --check-prefix=PRAGMA
// RUN: %{explain} -DLOOP -DPRAGMA= -mllvm '-onchip-options=slices=off;unroll-budget=0' 2>&1 \
// RUN:   | FileCheck %s --check-prefix=BUDGET

#include "Inputs/thread.h"

#ifdef BUFFER
struct Block {
  unsigned words[200];
};

// BUFFER: 'tmp{{.*}}' (800 bytes) stays in local memory: {{.*}} [large-copy]
extern "C" __global__ void swap(Block *a, Block *b) {
  Block tmp = a[thread()];
  a[thread()] = b[thread()];
  b[thread()] = tmp;
}
#endif

#ifdef RARE
// RARE: 'once' (160 bytes) stays in local memory: {{.*}} [cold]
// LOCAL: 'once' (160 bytes) stays in local memory: {{.*}} [asked-local]
// WIDE: 'once' (160 bytes) stays in local memory: {{.*}} [not-packable]
extern "C" __global__ void rare(const unsigned *in, unsigned *out, int i, int j) {
  unsigned once[40];
  once[i] = in[0];
  once[j] = in[1];
  unsigned x = once[in[2]];
  for (int k = 0; k < 100000; k++)
    x = in[x & 1023] + k;
  out[thread()] = x;
}
#endif

#ifdef LOOP
// PRAGMA: 'row' (160 bytes) stays in local memory: {{.*}} [no-unroll]
// BUDGET: 'row' (160 bytes) stays in local memory: {{.*}} [unroll-budget]
extern "C" __global__ void __launch_bounds__(128) loop(unsigned *out, int rounds, int n) {
  unsigned row[40] = {}, x = thread();
  for (int round = 0; round < rounds; round++) {
    PRAGMA
    for (int i = 0; i < n; i++)
      row[i] = x = x * 5 + row[i];
  }
  out[thread()] = x;
}
#endif

#ifdef MANY
// ALONE: 'table{{.*}} [cold]
// TOGETHER-NOT: [cold]
// TOGETHER: 'table{{.*}} stays in local memory
// TOGETHER-NOT: [cold]
template <int COUNT> static __device__ __forceinline__ unsigned look_up(unsigned x, int n) {
  unsigned table[40];
  for (int i = 0; i < 40; i++)
    table[i] = x + i;
  table[n] = 0;
  if constexpr (COUNT > 1)
    x = look_up<COUNT - 1>(x, n);
  return table[x % 40];
}

extern "C" __global__ void many(unsigned *data, int n) {
  extern __shared__ unsigned seeds[];
  unsigned x = look_up<MANY>(seeds[threadIdx.x], n);
#pragma nounroll
  for (int i = 0; i < 5000; i++)
    x = x * x + i;
  data[thread()] = x;
}
#endif
