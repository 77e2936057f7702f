// A loop over a slice steps one pointer, and adds no offset to a base in each iteration.
// RUN: env ONCHIP_OPTIONS=place=shared %clang-cuda -O3 %load-plugin -S %s -o - | FileCheck %s
// RUN: %compare %s

// CHECK: .pragma "nounroll"
// CHECK-NOT: {{cvt|mul|shl}}
// CHECK: st.shared.{{.}}32 [[[POINTER:%rd[0-9]+]]]
// CHECK-NOT: {{cvt|mul|shl}}
// CHECK: add.s64 [[POINTER]], [[POINTER]], 256;
// LAUNCH: block=64 args=words,out,40
extern "C" __global__ void __launch_bounds__(64) fill(const unsigned *in, unsigned *out, int n) {
  unsigned powers[40], power = in[threadIdx.x];
#pragma nounroll
  for (int i = 0; i < n; i++)
    powers[i] = power += power >> 3;
  out[blockIdx.x * 64 + threadIdx.x] = powers[power % n];
}
