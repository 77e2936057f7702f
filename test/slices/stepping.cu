// A loop over a slice steps one pointer, and adds no offset to a base in each iteration.
// RUN: env ONCHIP_OPTIONS=place=shared %clang-cuda -O3 %load-plugin -S %s -o - \
// RUN:   | FileCheck %s --check-prefixes=CHECK%if llvm-22+ %{,FOLDED%}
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

// From a start that varies, the copies of an unrolled body still share one address, if LLVM
// is new enough to see that.
// CHECK-LABEL: .entry triangle(
// FOLDED: Inner Loop Header: Depth=2
// FOLDED: st.shared.{{.}}32 [[[BASE:%rd[0-9]+]]]
// FOLDED-NEXT: ld.shared.{{.}}32 %{{.*}}, [[[BASE]]+256]
// LAUNCH: block=64 args=words,out,40
extern "C" __global__ void __launch_bounds__(64) triangle(const unsigned *in, unsigned *out, int n) {
  unsigned row[40], sum = in[threadIdx.x];
  __builtin_memcpy(row, in + threadIdx.x, sizeof row);
  for (int first = 0; first < n; first++)
#pragma unroll 2
    for (int i = first + 1; i < n; i++)
      row[i] = sum += row[i] >> 3;
  out[blockIdx.x * 64 + threadIdx.x] = row[sum % n];
}
