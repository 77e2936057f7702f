// A condition on a value that the code has reduced to a range tells how rare its branch is.
// REDEFINE: %{options} = place=auto
// RUN: %slices %s -DPUSHES='x % 1000 < 2' -o %t.ptx 2>&1 | FileCheck %s --check-prefix=RARE
// RUN: %slices %s -DPUSHES='(x & 511) == 0 && n > i' -o %t.ptx 2>&1 | FileCheck %s --check-prefix=RARE
// RUN: %slices %s -DPUSHES='x % 1000 > 2' -o %t.ptx 2>&1 | FileCheck %s --check-prefix=COMMON
// RUN: %slices %s -DPUSHES='(x & 512) == 0' -o %t.ptx 2>&1 | FileCheck %s --check-prefix=COMMON
// RUN: %slices %s -DPUSHES='x % 1000 < 2 || x > n' -o %t.ptx 2>&1 | FileCheck %s --check-prefix=COMMON
#include "Inputs/walk.h"

// RARE: 96 bytes) stays in local memory
// COMMON: 96 bytes) is in a slice
extern "C" __global__ void __launch_bounds__(128) replaces(PARAMETERS) {
  unsigned kept[24] = {}, x = in[thread_in_grid()];
  for (int i = 0; i < 4000; i++) {
    x = (x ^ x >> 13) * 1664525 + (x << 7 ^ x >> 3) * 69069 + i;
    if (PUSHES)
      kept[x % 24] += x;
  }
  out[thread_in_grid()] = kept[n];
}

// However rare its way out, a loop ends, so what follows is as hot as ever.
// RARE: 64 bytes) is in a slice
// COMMON: 64 bytes) is in a slice
extern "C" __global__ void __launch_bounds__(128) after_a_search(PARAMETERS) {
  unsigned x = in[thread_in_grid()];
  do
    x = x * 1664525 + 1013904223;
  while (x % 100000 || in[x >> 20]);
  out[thread_in_grid()] = walk(x, n);
}
