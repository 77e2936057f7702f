// `onchip` alone clears unoptimised IR of its allocas and its address space casts.
// RUN: %clang-cuda -O0 -Xclang -disable-O0-optnone -emit-llvm -S %s -o %t.ll
// RUN: FileCheck %s --check-prefix=BEFORE < %t.ll
// RUN: %opt -passes=onchip -S %t.ll \
// RUN:   | FileCheck %s --implicit-check-not=alloca --implicit-check-not=addrspacecast
// RUN: %compare %s --places auto

// BEFORE: alloca [3 x i32]
// BEFORE: addrspacecast
// CHECK: store i32 {{.*}} ptr addrspace(3)
// CHECK: load i32, ptr addrspace(3)
// LAUNCH: block=64 grid=1
extern "C" __global__ void k(const unsigned *in, unsigned *out, int n) {
  __shared__ unsigned tile[64];
  unsigned t = threadIdx.x;
  unsigned a[3];
  a[0] = in[t];
  a[1] = in[t + n];
  a[2] = a[0] * a[1];
  tile[t] = a[2] + a[0];
  __syncthreads();
  out[t] = tile[63 - t];
}
