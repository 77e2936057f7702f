// The option bounds the kernels that state nothing, and a larger block then fails to launch.
// REDEFINE: %{options} = block-size=96
// RUN: %slices %s -o %t.ptx 2>&1 | FileCheck %s --check-prefix=REMARK
// RUN: FileCheck %s < %t.ptx
// RUN: %ptxas-verify %t.ptx
// RUN: %compare %s --places shared --options block-size=96
#include "Inputs/walk.h"

// REMARK: slices for 96 threads take 6144 bytes
// CHECK-LABEL: .entry unbounded(
// CHECK: .maxntid 96
// CHECK-NOT: .local
// LAUNCH: block=96 block=3,5,6 args=words,out,5
extern "C" __global__ void unbounded(PARAMETERS) {
  unsigned x = walk(in[thread_in_grid()], n);
  __syncthreads();
  out[thread_in_grid()] = x;
}

// REMARK: slices for 200 threads take 14336 bytes
// CHECK-LABEL: .entry bounded(
// CHECK: .maxntid 200
// CHECK-NOT: .local
// LAUNCH: block=200 block=1,1,64 block=5,5,8 args=words,out,5
extern "C" __global__ void __launch_bounds__(200) bounded(PARAMETERS) {
  unsigned x = walk(in[thread_in_grid()], n);
  __syncthreads();
  out[thread_in_grid()] = x;
}

// CHECK-LABEL: .entry untouched(
// CHECK-NOT: .maxntid
// CHECK: ret;
extern "C" __global__ void untouched(PARAMETERS) {
  *out = n;
}

__device__ unsigned results[1024];

// Either the bound reaches the PTX, or larger blocks have a second body.
// CHECK-LABEL: .entry no_parameter(
// CHECK: {{\.maxntid 96|st\.local}}
extern "C" __global__ void no_parameter() {
  unsigned x = walk(results[thread_in_block()], results[0]);
  __syncthreads();
  results[thread_in_block()] = x;
}
