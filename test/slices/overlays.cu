// Slices share rows only where they are never live together and each byte has one owner.
// RUN: %slices %s -o %t.ptx 2>&1 | FileCheck %s
// RUN: %ptxas-verify %t.ptx
// RUN: %compare %s --places shared
#include "Inputs/walk.h"

// CHECK: slices for 128 threads take 12288 bytes
// LAUNCH: block=128 block=7,5,3 args=words,out,5
extern "C" __global__ void __launch_bounds__(128) in_turn(PARAMETERS) {
  out[thread_in_grid()] = walk<unsigned, 24>(walk<unsigned, 16>(in[thread_in_grid()], n), n);
}

// CHECK: slices for 128 threads take 20480 bytes
// LAUNCH: block=128 block=7,5,3 args=words,out,5
extern "C" __global__ void __launch_bounds__(128) together(PARAMETERS) {
  unsigned a[16];
  unsigned x = walk<unsigned, 24>(scramble(a, in[thread_in_grid()], n), n);
  out[thread_in_grid()] = a[x % 16];
}

// Warps in different branches use both layouts at once.
// CHECK: slices for 128 threads take
// LAUNCH: block=128 block=7,5,3 args=words,out,9
extern "C" __global__ void __launch_bounds__(128) unlike_elements(PARAMETERS) {
  unsigned x = in[thread_in_grid()];
  if (x & 1)
    x = walk<unsigned char, 50>(x, n);
  x = x & 2 ? walk<unsigned long long, 9>(x, n) : walk<unsigned short, 21>(x, n);
  out[thread_in_grid()] = walk<unsigned, 16>(x, n);
}

// The outer array lives across iterations, around the inner one.
// CHECK: slices for 128 threads take 16384 bytes
// LAUNCH: block=128 block=7,5,3 args=words,out,3
extern "C" __global__ void __launch_bounds__(128) around_a_loop(PARAMETERS) {
  unsigned a[16];
  unsigned x = scramble(a, in[thread_in_grid()], n);
#pragma nounroll
  for (int i = 0; i < n; i++)
    x = walk(a[x % 16]++, n);
  out[thread_in_grid()] = x;
}
