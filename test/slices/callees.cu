// Each kernel lays out the arrays of its callees in its own slab.
// RUN: %slices %s -emit-llvm -o - 2>%t.remarks | FileCheck %s
// RUN: FileCheck %s --check-prefix=REMARK < %t.remarks
// RUN: %slices %s -o - | %ptxas-verify
// RUN: %slices %s -fgpu-rdc -o - | %ptxas-verify
// RUN: %compare %s --places shared
// RUN: %compare %s --places shared --options max-clones=1
#include "Inputs/walk.h"

#define CALLEE extern "C" __device__ __attribute__((noinline))

// Another module may call this one from any kernel.
// CHECK-LABEL: define {{.*}} @leaf(
// CHECK: alloca [16 x i32]
CALLEE unsigned leaf(unsigned x, int n) {
  return walk(x, n);
}

// Its array is live while the leaf runs.
CALLEE unsigned middle(unsigned x, int n) {
  unsigned a[16];
  x = leaf(scramble(a, x, n), n);
  return x + a[x % 16];
}

// CHECK-LABEL: define {{.*}} @narrow(
// CHECK: call {{.*}} @[[NARROW:leaf_onchip[.0-9]*]](
// LAUNCH: block=64 block=3,5,4 args=words,out,5
extern "C" __global__ void __launch_bounds__(64) narrow(PARAMETERS) {
  out[thread_in_grid()] = leaf(in[thread_in_grid()], n);
}

// CHECK-LABEL: define {{.*}} @wide(
// CHECK-NOT: @[[NARROW]](
// CHECK: call {{.*}} @middle_onchip
// LAUNCH: block=256 block=7,5,7 args=words,out,5
extern "C" __global__ void __launch_bounds__(256) wide(PARAMETERS) {
  unsigned x = in[thread_in_grid()];
  out[thread_in_grid()] = x & 1 ? middle(x, n) : leaf(leaf(x, n), n);
}

// LAUNCH: block=33 block=11,13,7 grid=1 args=words,out,3
extern "C" __global__ void unbounded(PARAMETERS) {
  out[thread_in_grid()] = middle(in[thread_in_grid()], n);
}

// LAUNCH: block=33 block=11,13,7 grid=1 args=words,out,3
extern "C" __global__ void unbounded_with_barrier(PARAMETERS) {
  unsigned x = middle(in[thread_in_grid()], n);
  __syncthreads();
  out[thread_in_grid()] = x;
}

// Each activation has an array of its own.
// CHECK-LABEL: define {{.*}} @recursive(
// CHECK: alloca [24 x i32]
// REMARK: 96 bytes{{.*}}[not-one-kernel]
CALLEE unsigned recursive(unsigned x, int n) {
  unsigned a[24];
  x = scramble(a, x, n);
  return n ? a[recursive(x, n - 1) % 24] : leaf(x, 2);
}

// LAUNCH: block=7,3,2 args=words,out,3
extern "C" __global__ void __launch_bounds__(64) recurses(PARAMETERS) {
  out[thread_in_grid()] = recursive(leaf(in[thread_in_grid()], n), n);
}

// CHECK: define internal {{.*}} @[[NARROW]]({{.*}} #[[ATTRIBUTES:[0-9]+]]
// CHECK-NOT: alloca
// CHECK: store {{.*}} addrspace(3)
// CHECK-NOT: attributes #[[ATTRIBUTES]] = {{.*}}memory(none)
