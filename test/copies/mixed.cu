// Pointers that lead to a local object on some runs only.
// RUN: %clang-cuda -O3 -S %s -o - | FileCheck %s --check-prefix=STOCK
// RUN: env ONCHIP_OPTIONS=place=registers %clang-cuda -O3 -g -fno-discard-value-names -fpass-plugin=%plugin -Rpass=onchip \
// RUN:   -S %s -o %t.ptx 2> %t.remarks
// RUN: FileCheck %s --implicit-check-not=__local_depot < %t.ptx
// RUN: FileCheck %s --check-prefix=REMARK < %t.remarks
// RUN: %ptxas-verify %t.ptx
// RUN: %compare %s

#include "Inputs/kernels.h"

// STOCK: .entry copy_from_either(
// STOCK-NOT: .entry
// STOCK: __local_depot
// CHECK-LABEL: .entry copy_from_either(
// REMARK-DAG: 'pad' is accessed in its own branch
// LAUNCH: block=64
extern "C" __global__ void copy_from_either(BUFFERS) {
  uint4 pad = {0, 1, 2, id()};
  ((uint4 *)out)[id()] = id() < n ? ((const uint4 *)in)[id()] : pad;
}

// CHECK-LABEL: .entry fields_from_either(
// CHECK: ld.global{{.*}}.v{{4|2}}
// LAUNCH: block=64
extern "C" __global__ void fields_from_either(BUFFERS) {
  uint4 pads[2] = {{id(), 1, 2, 3}, {4, id(), 6, 7}};
  const uint4 &v = (in[id()] & 1 ? (const uint4 *)in : pads)[in[id()] >> 31];
  out[id()] = mix(mix(v.x, v.y), mix(v.z, v.w));
}

// CHECK-LABEL: .entry store_to_either(
// LAUNCH: block=64
extern "C" __global__ void store_to_either(BUFFERS) {
  __shared__ unsigned board[64][4];
  unsigned spare[4], h = in[id()];
  fill(spare, in);
  fill(board[threadIdx.x], in + 9);
  for (int i = 0; i < n; i++) {
    unsigned *to = h & 8 ? board[threadIdx.x] : spare;
    to[h % 4] += h;
    h = mix(h, to[i % 4]);
  }
  out[id()] = fold(spare, fold(board[threadIdx.x], h));
}

// CHECK-LABEL: .entry null_or_any(
// LAUNCH: block=64
extern "C" __global__ void null_or_any(BUFFERS) {
  unsigned a[6], b[5], h = in[id()];
  fill(a, in);
  fill(b, in + 7);
  const unsigned *p = nullptr, *previous = a;
  for (int i = 0; i < n; i++) {
    h = mix(h, p ? p[h % 4] + (p == previous) : i);
    previous = p;
    switch (h >> 29) {
    case 0: p = a + h % 3; break;
    case 1: p = b; break;
    case 2: p = in + h % 2; break;
    case 3: p = nullptr; break;
    }
  }
  out[id()] = h;
}

// CHECK-LABEL: .entry both_sides_mixed(
// LAUNCH: block=64
extern "C" __global__ void both_sides_mixed(BUFFERS) {
  uint4 a = {id(), 1, 2, 3}, b = {4, 5, id(), 7}, *own = (uint4 *)out + id();
  unsigned h = in[id()];
  *own = {h, h + 1, h + 2, h + 3};
  for (int i = 0; i < n; i++) {
    __builtin_memmove(h & 1 ? &a : own, h & 2 ? &a : h & 4 ? &b : own, sizeof a);
    h = mix(h, a.x + a.z + own->y);
    a.z += h;
    b.y ^= h;
  }
  own->w = h;
}

// CHECK-LABEL: .entry double_buffer(
// REMARK-DAG: '{{ping|pong}}' has a pointer of its own
// LAUNCH: block=64
extern "C" __global__ void double_buffer(BUFFERS) {
  unsigned ping[8], pong[8], *now = ping, *next = pong;
  fill(ping, in);
  for (unsigned step = in[id()] % 9; step; step--) {
    UNROLLED for (int i = 0; i < 8; i++) next[i] = mix(now[i], now[(i + 1) % 8]);
    unsigned *old = now;
    now = next;
    next = old;
  }
  out[id()] = fold(*(unsigned(*)[8])now, 0);
}

// CHECK-LABEL: .entry three_rows(
// LAUNCH: block=64
extern "C" __global__ void three_rows(BUFFERS) {
  unsigned a[4], b[4], c[4], *older = a, *old = b, *now = c;
  fill(a, in);
  fill(b, in + 4);
  for (unsigned step = in[id()] % 11; step; step--) {
    UNROLLED for (int i = 0; i < 4; i++) now[i] = mix(older[3 - i], old[i]);
    unsigned *free = older;
    older = old;
    old = now;
    now = free;
  }
  out[id()] = old[in[id()] >> 30] + older[1];
}

// CHECK-LABEL: .entry swapped_sometimes(
// REMARK-DAG: 'heads' is joined
// LAUNCH: block=64
extern "C" __global__ void swapped_sometimes(BUFFERS) {
  unsigned heads[6], tails[6], *up = heads, *down = tails, h = in[id()];
  fill(heads, in);
  fill(tails, in + 6);
  for (int i = 0; i < n; i++) {
    up[h % 6] += down[(h >> 8) % 6];
    h = mix(h, up[i % 6]);
    if (h & 64) {
      unsigned *other = up;
      up = down;
      down = other;
    }
  }
  out[id()] = h + (up == heads);
}
