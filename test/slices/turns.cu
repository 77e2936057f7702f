// No slab holds 64 bytes for each of 1,024 threads, so larger blocks take turns or fall back. Only
// turns can serve the bounded kernels.
// RUN: %slices %s -o %t.ptx 2>&1 | FileCheck %s --check-prefix=REMARK
// RUN: FileCheck %s < %t.ptx
// RUN: %ptxas-verify %t.ptx
// RUN: %compare %s --places shared
// RUN: %compare %s --places shared --passes 'default<O3>' --options shared-budget=2048
// REMARK-COUNT-3: blocks of up to 1024 threads take turns

// Before sm_70, a barrier needs its whole warp.
// RUN: %slices %s --no-cuda-gpu-arch=sm_90 --cuda-gpu-arch=sm_60 -o - \
// RUN:   | FileCheck %s --check-prefix=PASCAL --implicit-check-not=barrier.sync
// PASCAL: .target sm_60
#include "Inputs/walk.h"

// CHECK-LABEL: .entry plain(
// CHECK-NOT: .local
// CHECK: barrier.sync 0;
// LAUNCH: block=1 block=513 block=11,13,7 block=8,8,16 grid=1 args=words,out,3
extern "C" __global__ void __launch_bounds__(1024) plain(PARAMETERS) {
  out[thread_in_grid()] = walk(in[thread_in_grid()], n);
}

// Single lanes leave early, and so do whole groups.
// CHECK-LABEL: .entry leaves_early(
// CHECK-NOT: .local
// CHECK: barrier.sync 0;
// LAUNCH: block=513 block=11,13,7 grid=1 args=words,out,3
extern "C" __global__ void __launch_bounds__(1024) leaves_early(PARAMETERS) {
  unsigned x = in[thread_in_grid()];
  if (x % 3 == 0 || thread_in_block() / 256 == 1)
    return;
  out[thread_in_grid()] = walk(x, n + x % 4);
}

// CHECK-LABEL: .entry may_trap(
// CHECK-NOT: .local
// CHECK: barrier.sync 0;
// LAUNCH: block=11,13,7 grid=1 args=words,out,3
extern "C" __global__ void __launch_bounds__(1024) may_trap(PARAMETERS) {
  unsigned x = walk(in[thread_in_grid()], n);
  if (n < 0)
    __builtin_trap();
  out[thread_in_grid()] = x;
}

// LAUNCH: block=33 block=257 block=11,13,7 grid=1 args=words,out,3
extern "C" __global__ void unbounded(PARAMETERS) {
  out[thread_in_grid()] = walk<unsigned char, 70>(in[thread_in_grid()], n);
}

// A warp that waits for a later one would wait for ever, so these get no turns.
// CHECK-LABEL: .entry waits_in_shared(
// CHECK-NOT: barrier.sync
extern "C" __global__ void waits_in_shared(PARAMETERS) {
  __shared__ volatile unsigned flag;
  if (thread_in_block() == 1000)
    flag = n;
  while (flag != n) {
  }
  out[thread_in_grid()] = walk(in[thread_in_grid()], n);
}

// CHECK-LABEL: .entry waits_on_semaphore(
// CHECK-NOT: barrier.sync
extern "C" __global__ void waits_on_semaphore(PARAMETERS) {
  __shared__ int tokens;
  if (thread_in_block() == 1000)
    atomicAdd(&tokens, n);
  while (atomicSub(&tokens, 1) <= 0)
    atomicAdd(&tokens, 1);
  out[thread_in_grid()] = walk(in[thread_in_grid()], n);
}
