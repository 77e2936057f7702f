// ONCHIP_SHARED gets its slice whatever the estimate, or a warning that names the reason.
// RUN: %clang-cuda %load-plugin -O3 -S -fno-caret-diagnostics %s -o %t.ptx 2>&1 \
// RUN:   | FileCheck %s --check-prefix=WARNING --implicit-check-not=warning:
// RUN: FileCheck %s < %t.ptx
// RUN: %ptxas-verify %t.ptx
// RUN: %compare %s --places auto,local,registers
#include "Inputs/walk.h"
#include <onchip/annotations.h>

// CHECK-LABEL: .entry met(
// CHECK-NOT: .local
// CHECK: st.shared
// LAUNCH: block=7,5,3 block=11,13,7 grid=1 args=words,out,3
extern "C" __global__ void met(PARAMETERS) {
  ONCHIP_SHARED unsigned a[3];
  out[thread_in_grid()] = scramble(a, in[thread_in_grid()], n);
}

// CHECK-LABEL: .entry asked_to_stay(
// CHECK-NOT: .shared
// CHECK: st.local
extern "C" __global__ void __launch_bounds__(128) asked_to_stay(PARAMETERS) {
  ONCHIP_LOCAL unsigned a[16];
  out[thread_in_grid()] = scramble(a, in[thread_in_grid()], n);
}

// WARNING: warning{{.*}}[no-room]
extern "C" __global__ void __launch_bounds__(128) too_large(PARAMETERS) {
  ONCHIP_SHARED unsigned a[512];
  out[thread_in_grid()] = scramble(a, in[thread_in_grid()], n);
}

// WARNING: warning{{.*}}[dynamic-shared]
extern "C" __global__ void __launch_bounds__(128) beside_dynamic(PARAMETERS) {
  extern __shared__ unsigned dynamic[];
  ONCHIP_SHARED unsigned a[16];
  dynamic[thread_in_block()] = scramble(a, in[thread_in_grid()], n);
}
