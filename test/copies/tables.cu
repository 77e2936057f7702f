// A table that every thread builds from constants becomes one global, or an immediate.
// RUN: %clang-cuda -O3 -S %s -o - | FileCheck %s --check-prefix=STOCK
// RUN: %clang-cuda -O3 -g -fno-discard-value-names -fpass-plugin=%plugin -Rpass=onchip \
// RUN:   -S %s -o %t.ptx 2> %t.remarks
// RUN: FileCheck %s --implicit-check-not=__local_depot < %t.ptx
// RUN: FileCheck %s --check-prefix=REMARK < %t.remarks
// RUN: %ptxas-verify %t.ptx
// RUN: %compare %s --places auto,registers

#include "Inputs/kernels.h"

// STOCK: .entry assigned(
// STOCK-NOT: .entry
// STOCK: __local_depot
// CHECK-LABEL: .entry assigned(
// CHECK: ld.global.nc
// REMARK-DAG: 'squares' (160 bytes) is one constant table
// LAUNCH: block=64
extern "C" __global__ void assigned(BUFFERS) {
  unsigned squares[40];
  UNROLLED for (int i = 0; i < 40; i++) squares[i] = i * i * 2654435761u;
  out[id()] = squares[in[id()] % 40];
}

// CHECK-LABEL: .entry zeroed_then_set(
// CHECK: ld.global.nc
// LAUNCH: block=64
extern "C" __global__ void zeroed_then_set(BUFFERS) {
  float weights[50] = {};
  weights[3] = -0.0f;
  weights[7] = 0.3f;
  weights[49] = 1e30f;
  out[id()] = __float_as_uint(weights[in[id()] % 50]);
}

// CHECK-LABEL: .entry month_lengths(
// CHECK-NOT: onchip_table
// REMARK-DAG: [immediate-table]
// LAUNCH: block=64
extern "C" __global__ void month_lengths(BUFFERS) {
  int days[12];
  UNROLLED for (int i = 0; i < 12; i++) days[i] = i == 1 ? 28 : 31 - i % 7 % 2;
  out[id()] = days[in[id()] % 12];
}

// clang has made these globals already.
// CHECK-LABEL: .entry initializers(
// CHECK-NOT: __const
// LAUNCH: block=64
extern "C" __global__ void initializers(BUFFERS) {
  const int steps[8] = {1, 1, 0, -1, -1, -1, 0, 1};
  const signed char extremes[8] = {-128, 127, 0, -1, 1, 64, -64, 3};
  const double signs[2] = {1.0, -1.0};
  unsigned h = in[id()];
  out[id()] = mix(steps[h % 8], extremes[(h >> 3) % 8]) + (int)(signs[h >> 31] * n);
}

// CHECK-LABEL: .entry filled_with_one_value(
// CHECK-NOT: onchip_table
// LAUNCH: block=64
extern "C" __global__ void filled_with_one_value(BUFFERS) {
  unsigned same[80];
  for (int i = 0; i < n; i++)
    same[i] = 0x12345678;
  out[id()] = same[in[id()] % n] + id();
}

// CHECK-LABEL: .entry one_entry_varies(
// LAUNCH: block=64
extern "C" __global__ void one_entry_varies(BUFFERS) {
  unsigned primes[12] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37};
  unsigned h = in[id()];
  h = mix(h, primes[h % 12]);
  primes[4] = 1000;
  out[id()] = mix(h, primes[h % 12]);
}

__device__ unsigned left[4] = {1, 2, 3, 4}, right[4] = {50, 60, 70, 80};

// CHECK-LABEL: .entry of_global_addresses(
// REMARK-DAG: 'places' (72 bytes) is one constant table
// LAUNCH: block=64
extern "C" __global__ void of_global_addresses(BUFFERS) {
  const unsigned *places[9];
  UNROLLED for (int i = 0; i < 9; i++) places[i] = i == 8 ? nullptr : (i & 1 ? left : right) + i / 2;
  const unsigned *place = places[in[id()] % 9];
  out[id()] = place ? *place : 9;
}

// CHECK-LABEL: .entry computed_by_loops(
// REMARK-DAG: 'crc' (1024 bytes) is one constant table
// REMARK-DAG: 'grid' (1200 bytes) is one constant table
// LAUNCH: block=64
extern "C" __global__ void computed_by_loops(BUFFERS) {
  unsigned crc[256];
  unsigned char reversed[256];
  for (unsigned i = 0; i < 256; i++) {
    unsigned c = i;
    for (int bit = 0; bit < 8; bit++)
      c = c & 1 ? 0xedb88320u ^ c >> 1 : c >> 1;
    crc[i] = c;
    reversed[i] = __builtin_bitreverse8(i);
  }
  float grid[2][150];
  unsigned state = 1;
  for (int row = 0; row < 2; row++)
    for (int column = 0; column < 150; column++)
      grid[row][column] = (float)__popc(state = mix(state, column)) / (row + 3);
  unsigned h = in[id()];
  for (int i = 0; i < n; i++)
    h = crc[reversed[h & 255]] ^ h >> 8 ^ __float_as_uint(grid[i & 1][h % 150]);
  out[id()] = h;
}

CALLED unsigned inner(const unsigned *table, unsigned h) { return table[h % 24]; }
CALLED unsigned outer(const unsigned *table, unsigned h) { return inner(table, h) + table[h >> 28]; }

// CHECK-LABEL: .entry through_calls(
// CHECK: .func {{.*}}inner
// CHECK: ld.global.nc
// LAUNCH: block=64
extern "C" __global__ void through_calls(BUFFERS) {
  unsigned table[24];
  UNROLLED for (int i = 0; i < 24; i++) table[i] = mix(i, 77);
  out[id()] = outer(table, in[id()]);
}
