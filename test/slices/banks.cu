// Whatever index each lane has, no two lanes of a warp meet in a bank.
// RUN: %clang-cuda -O1 -S -emit-llvm %s -o - | %opt -passes='onchip-promote<place=shared>' -S \
// RUN:   | %python %S/Inputs/banks.py 160 | FileCheck %s

template <class T> static __device__ __forceinline__ void swap(const unsigned *in, T *out) {
  T a[32];
  a[in[0] % 32] = out[0];
  a[in[1] % 32] = out[1];
  out[2] = a[in[2] % 32];
}

#define CHECKED(name, T)                                                                           \
  extern "C" __global__ void __launch_bounds__(160) name(const unsigned *in, T *out) {             \
    swap(in, out);                                                                                 \
  }

// CHECK: bytes: 160 addresses, 0 conflicts
CHECKED(bytes, char)
// CHECK: shorts: 160 addresses, 0 conflicts
CHECKED(shorts, short)
// CHECK: words: 160 addresses, 0 conflicts
CHECKED(words, int)
// CHECK: longs: 160 addresses, 0 conflicts
CHECKED(longs, long)

#define CHECKED_FEW(name, T)                                                                       \
  extern "C" __global__ void __launch_bounds__(160) name(const unsigned *in, T *out) {             \
    T a[16];                                                                                       \
    a[in[0] % 16] = out[0];                                                                        \
    out[1] = a[in[1] % 16];                                                                        \
  }

// CHECK: three_bytes: 160 addresses, 0 conflicts
CHECKED_FEW(three_bytes, uchar3)
// CHECK: three_words: 160 addresses, 0 conflicts
CHECKED_FEW(three_words, int3)
// CHECK: vectors: 160 addresses, 0 conflicts
CHECKED_FEW(vectors, int4)
