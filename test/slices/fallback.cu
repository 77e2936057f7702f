// A kernel with barriers and no bound gets a second body, chosen by the size of the whole block.
// RUN: %slices %s -o %t.ptx 2>&1 | FileCheck %s --check-prefix=REMARK --implicit-check-not=turns
// RUN: FileCheck %s < %t.ptx
// RUN: %ptxas-verify %t.ptx
// RUN: %compare %s --places shared
// REMARK-COUNT-3: run a second body
#include "Inputs/walk.h"

// CHECK-LABEL: .entry exchanges(
// CHECK-DAG: %ntid.x
// CHECK-DAG: %ntid.y
// CHECK-DAG: %ntid.z
// CHECK-DAG: st.local
// CHECK-DAG: st.shared
// LAUNCH: block=7,3,1 block=128 block=129 block=4,8,8 args=words,out,3
// LAUNCH: block=257 block=11,13,7 grid=1 args=words,out,3
extern "C" __global__ void exchanges(PARAMETERS) {
  __shared__ unsigned sums[1024];
  unsigned a[16];
  sums[thread_in_block()] = scramble(a, in[thread_in_grid()], n);
  __syncthreads();
  out[thread_in_grid()] = a[sums[thread_in_block() / 2] % 16];
}

// LAUNCH: block=32 block=4,8,17 grid=1 args=words,out,3
extern "C" __global__ void shuffles(PARAMETERS) {
  out[thread_in_grid()] = __shfl_xor_sync(~0u, walk(in[thread_in_grid()], n), 5);
}

// Names within braces may be defined once in each body.
extern "C" __global__ void scoped_names(PARAMETERS) {
  unsigned x = walk(in[thread_in_grid()], n);
  asm volatile("{ .reg .pred p; again: shr.u32 %0, %0, 1; setp.gt.u32 p, %0, 9; @p bra again; }"
               : "+r"(x));
  __syncthreads();
  out[thread_in_grid()] = x;
}
