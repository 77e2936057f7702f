// A second run adds no second slab or turn, and leaves the fallback's array alone.
// RUN: %clang-cuda -O1 -S -emit-llvm %s -o - \
// RUN:   | %opt -passes='onchip<place=shared;shared-budget=4096>,onchip<place=shared>' \
// RUN:     -pass-remarks-missed=onchip -S 2>%t.remarks | FileCheck %s
// RUN: FileCheck %s --check-prefix=REMARK < %t.remarks
// RUN: %compare %s --places shared --passes 'onchip,onchip' --passes 'default<O3>,default<O3>'
// CHECK: @onchip_slab =
// CHECK-NOT: @onchip_slab{{.*}} =
// REMARK: [no-room]
// REMARK: [placed-before]
#include "Inputs/walk.h"

// LAUNCH: block=7,5,3 block=11,13,7 grid=1 args=words,out,3
extern "C" __global__ void two_arrays(PARAMETERS) {
  out[thread_in_grid()] = walk<unsigned, 40>(walk(in[thread_in_grid()], n), n);
}
