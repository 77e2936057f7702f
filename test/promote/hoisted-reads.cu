// A read on a condition stays in its loop as a load, but leaves it as selects, if the loop changes
// neither the index nor the array. Only then are that many selects worth their price.
// DEFINE: %{explain} = %clang-cuda -O3 -fno-discard-value-names %load-plugin -Rpass=onchip \
// DEFINE:   -Rpass-missed=onchip -mllvm -onchip-options=slices=off -S %s -o %t.ptx
// RUN: %{explain} 2>&1 | FileCheck %s --check-prefix=LEAVES
// RUN: not grep __local_depot %t.ptx
// RUN: %{explain} -DINDEX='(index + x) % 12' 2>&1 | FileCheck %s --check-prefix=STAYS
// RUN: %clang-cuda -O3 -S %s -o - | grep __local_depot
// RUN: %compare %s

#include "Inputs/thread.h"

#ifndef INDEX
#define INDEX index
#endif

// LEAVES: 'steps' (48 bytes) is in registers, indexed through selects
// STAYS: 'steps' (48 bytes) stays in local memory
// LAUNCH: block=32 args=words,out,5
extern "C" __global__ void walk(const unsigned *in, unsigned *out, int n) {
  unsigned steps[12], x = in[thread()];
  for (int i = 0; i < 12; i++)
    steps[i] = x * (2 * i + 1);
  for (int round = 0; round < n; round++) {
    int index = in[round + thread()] % 12;
    for (int i = 0; i < n; i++) {
      x = x * 5 + 1;
      if (x & 64)
        x ^= steps[INDEX];
    }
  }
  out[thread()] = x;
}
