// Temporaries that are only copied, and arrays that inline PTX sees through another type.
// RUN: %clang-cuda -O3 -fpass-plugin=%plugin -S %s -o %t.ptx
// RUN: FileCheck %s --implicit-check-not=__local_depot < %t.ptx
// RUN: %ptxas-verify %t.ptx
// RUN: %clang-cuda -O3 -S %s -o - | FileCheck %s --check-prefix=STOCK
// RUN: %compare %s --places auto

#include "Inputs/thread.h"

// STOCK-LABEL: .entry swap(
// STOCK: __local_depot
// CHECK-LABEL: .entry swap(
// LAUNCH: args=floats,floats
extern "C" __global__ void swap(float4 *a, float4 *b) {
  float4 tmp = a[thread()];
  a[thread()] = b[thread()];
  b[thread()] = tmp;
}

// CHECK-LABEL: .entry view(
// CHECK: add.u32
// LAUNCH:
extern "C" __global__ void view(const unsigned char *in, unsigned char *out) {
  __align__(16) unsigned char bytes[16];
  memcpy(bytes, in + 16 * thread(), 16);
  bytes[5] ^= bytes[11];
  uint4 &words = reinterpret_cast<uint4 &>(bytes);
  asm("add.u32 %0, %1, %2;" : "=r"(words.x) : "r"(words.y), "r"(words.w));
  memcpy(out + 16 * thread(), bytes, 16);
}
