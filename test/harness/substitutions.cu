// The substitutions carry a kernel from source to PTX with no toolkit.
// RUN: %clang-cuda -O1 -S -emit-llvm %s -o - | %stock-opt -passes=verify | %llc -o %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: %ptxas-verify %t.ptx
// RUN: %ptxas-verify < %t.ptx
// RUN: %if ptxas %{ sed s/st.global/st.nowhere/ %t.ptx | not %ptxas-verify %}

// CHECK: .entry k(
// CHECK: shfl.sync.down
// CHECK: st.global
extern "C" __global__ void k(unsigned *out) { *out = __shfl_down_sync(~0u, threadIdx.x, 1); }
