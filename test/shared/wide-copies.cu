// An aligned copy to or from shared memory moves 16 bytes at a time.
// RUN: %clang-cuda -O3 -S %s -o - | FileCheck %s --check-prefix=STOCK
// RUN: %clang-cuda -O3 -fpass-plugin=%plugin -S %s -o %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: %ptxas-verify %t.ptx
// RUN: %compare %s --places auto

template <class T> static __device__ void reverse(const T *in, T *out) {
  __shared__ T tile[64];
  tile[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  out[blockIdx.x * 64 + threadIdx.x] = tile[63 - threadIdx.x];
}

struct Pair {
  uint4 first, second;
};

// STOCK: st.shared.{{[bu]}}64
// CHECK-LABEL: .entry aligned(
// CHECK-COUNT-2: st.shared.v4
// CHECK-COUNT-2: ld.shared.v4
// LAUNCH: block=64,1,1
extern "C" __global__ void __launch_bounds__(64) aligned(const Pair *in, Pair *out, int n) {
  reverse(in, out);
}

// Nothing would hold its registers, so it stays as the back end makes it.
// CHECK-LABEL: .entry unbounded(
// CHECK-NOT: st.shared.v4
// LAUNCH: block=64,1,1
extern "C" __global__ void unbounded(const Pair *in, Pair *out, int n) { reverse(in, out); }

struct Loose {
  uint2 first, second;
};

// CHECK-LABEL: .entry half_aligned(
// CHECK-NOT: ld.global.v4
// LAUNCH: block=64,1,1
extern "C" __global__ void __launch_bounds__(64) half_aligned(const uint2 *in, Loose *out, int n) {
  reverse((const Loose *)(in + 1), out);
}
