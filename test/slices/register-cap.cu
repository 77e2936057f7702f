// A kernel that gains registers keeps the largest block that it had.
// REDEFINE: %{options} = place=registers
// RUN: %slices %s -o %t.ptx 2>&1 | FileCheck %s --check-prefix=REMARK
// RUN: FileCheck %s < %t.ptx
// RUN: %ptxas-verify %t.ptx
// RUN: %compare %s --places registers

// REDEFINE: %{options} = place=registers;max-registers=96
// RUN: %slices %s -o - | FileCheck %s --check-prefix=RAISED
#include "Inputs/walk.h"

// CHECK-LABEL: .entry grows(
// CHECK: {{\.maxntid 1024|\.maxnreg 64}}
// CHECK-NOT: .local
// RAISED-LABEL: .entry grows(
// RAISED: .maxnreg 96
// LAUNCH: block=7,5,3 args=words,out,5
extern "C" __global__ void grows(PARAMETERS) {
  out[thread_in_grid()] = walk(in[thread_in_grid()], n);
}

// CHECK-LABEL: .entry bounded(
// CHECK-NOT: .maxnreg
// CHECK: .maxntid 128
// CHECK-NOT: {{\.maxnreg|\.local}}
// LAUNCH: block=7,5,3 args=words,out,5
extern "C" __global__ void __launch_bounds__(128) bounded(PARAMETERS) {
  out[thread_in_grid()] = walk<unsigned, 80>(in[thread_in_grid()], n);
}

// REMARK: 320 bytes{{.*}}[register-limit]
// REMARK: held to 64 registers, for blocks of up to 1024 threads
// CHECK-LABEL: .entry would_outgrow(
// CHECK-NOT: .maxn
// CHECK: st.local
extern "C" __global__ void would_outgrow(PARAMETERS) {
  out[thread_in_grid()] = walk<unsigned, 80>(in[thread_in_grid()], n);
}

__device__ unsigned elsewhere(unsigned);

// The linker would refuse a cap below what the other module's function takes.
// CHECK-LABEL: .entry calls_out(
// CHECK-NOT: .maxn
// CHECK: ret;
extern "C" __global__ void calls_out(PARAMETERS) {
  out[thread_in_grid()] = elsewhere(walk(in[thread_in_grid()], n));
}
