// Elements of 1 to 16 bytes, and structs, leave local memory and keep their values.
// RUN: %slices %s -o %t.ptx 2>&1 | FileCheck %s --check-prefix=REMARK --implicit-check-not=stays
// RUN: FileCheck %s --implicit-check-not=.local < %t.ptx
// RUN: %ptxas-verify %t.ptx
// RUN: %compare %s --places shared
// REMARK-COUNT-8: slices for 160 threads
#include "Inputs/walk.h"

// CHECK-LABEL: .entry bytes(
// CHECK: st.shared.{{[bu]}}8
// LAUNCH: block=160 block=7,5,3 block=33 args=words,out,9
extern "C" __global__ void __launch_bounds__(160) bytes(PARAMETERS) {
  out[thread_in_grid()] = walk<unsigned char, 37>(in[thread_in_grid()], n);
}

// CHECK-LABEL: .entry shorts(
// CHECK: st.shared.{{[bu]}}16
// LAUNCH: block=160 block=7,5,3 block=33 args=words,out,9
extern "C" __global__ void __launch_bounds__(160) shorts(PARAMETERS) {
  out[thread_in_grid()] = walk<short, 19>(in[thread_in_grid()], n);
}

// CHECK-LABEL: .entry words(
// CHECK: st.shared.{{[bu]}}32
// LAUNCH: block=160 block=7,5,3 block=1 args=words,out,9
extern "C" __global__ void __launch_bounds__(160) words(PARAMETERS) {
  out[thread_in_grid()] = walk<unsigned, 13>(in[thread_in_grid()], n);
}

// CHECK-LABEL: .entry longs(
// CHECK: st.shared
// LAUNCH: block=160 block=7,5,3 args=words,out,9
extern "C" __global__ void __launch_bounds__(160) longs(PARAMETERS) {
  out[thread_in_grid()] = walk<unsigned long long, 11>(in[thread_in_grid()], n);
}

template <class T, class Make, class Fold>
static __device__ __forceinline__ void permute(PARAMETERS, Make make, Fold fold) {
  unsigned x = in[thread_in_grid()];
  T a[8];
  for (int i = 0; i < 8; i++)
    a[i] = make(x + i);
#pragma nounroll
  for (int i = 0; i < n; i++) {
    x = x * 1664525 + fold(a[x >> 29]);
    T moved = a[x >> 8 & 7];
    a[x >> 16 & 7] = moved;
    a[x >> 24 & 7] = make(x);
  }
  out[thread_in_grid()] = x;
}

// CHECK-LABEL: .entry vectors(
// CHECK: st.shared
// LAUNCH: block=160 block=7,5,3 args=words,out,9
extern "C" __global__ void __launch_bounds__(160) vectors(PARAMETERS) {
  permute<uint4>(
      in, out, n, [](unsigned x) { return make_uint4(x, x * 3, x * 5, x * 7); },
      [](uint4 v) { return (v.x ^ v.y) + (v.z ^ v.w); });
}

// CHECK-LABEL: .entry three_bytes(
// CHECK: st.shared
// LAUNCH: block=160 block=7,5,3 args=words,out,9
extern "C" __global__ void __launch_bounds__(160) three_bytes(PARAMETERS) {
  permute<uchar3>(
      in, out, n, [](unsigned x) { return make_uchar3(x, x >> 8, x >> 16); },
      [](uchar3 v) { return v.x + v.y * 3 + v.z * 5; });
}

struct Padded {
  char tag;
  int key;
  short rank;
};

// CHECK-LABEL: .entry padded(
// CHECK: st.shared
// LAUNCH: block=160 block=7,5,3 args=words,out,9
extern "C" __global__ void __launch_bounds__(160) padded(PARAMETERS) {
  permute<Padded>(
      in, out, n, [](unsigned x) { return Padded{char(x), int(x * 3), short(x >> 9)}; },
      [](Padded v) { return unsigned(v.key) + v.tag + v.rank; });
}

// The index and the constant that cancels it each overflow 32 bits once they count rows.
// CHECK-LABEL: .entry far_index(
// CHECK: st.shared
// LAUNCH: block=160 args=words,out,9
extern "C" __global__ void __launch_bounds__(160) far_index(PARAMETERS) {
  unsigned a[16];
  unsigned x = scramble(a, in[thread_in_grid()], n);
  long far = in[x % 64] % 16 + 100000000L * (n / 9);
  out[thread_in_grid()] = a[far - 100000000];
}
