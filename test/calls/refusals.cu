// Objects whose calls must stay as they are.
// RUN: %clang-cuda -O3 -g -fno-discard-value-names -fpass-plugin=%plugin -Rpass=onchip -Rpass-missed=onchip -S %s -o %t.ptx \
// RUN:   2>&1 | FileCheck %s --implicit-check-not="{{(as scalars|is inlined)}}"
// RUN: %ptxas-verify %t.ptx
// RUN: %compare %s --places auto,registers

#include "../copies/Inputs/kernels.h"

CALLED void stir(unsigned *a, unsigned h) { a[h % 12] += h; }

// CHECK-DAG: 'indexed' (48 bytes) stays {{.*}}[passed-to-call]
// LAUNCH: block=32
extern "C" __global__ void indexed_in_callee(BUFFERS) {
  unsigned indexed[12];
  fill(indexed, in);
  for (int i = 0; i < n; i++)
    stir(indexed, in[id() + i]);
  out[id()] = fold(indexed, 0);
}

CALLED void publish(unsigned *volatile *slot, unsigned *a) { *slot = a + 1; }
CALLED void poke(unsigned *volatile *slot, unsigned *a) {
  **slot += 5;
  a[0] = a[1];
}

// CHECK-DAG: 'published' (8 bytes) stays {{.*}}[passed-to-call]
// LAUNCH: block=32
extern "C" __global__ void address_kept(BUFFERS) {
  __shared__ unsigned *volatile slots[32];
  unsigned published[2];
  fill(published, in);
  publish(slots + threadIdx.x, published);
  poke(slots + threadIdx.x, published);
  out[id()] = fold(published, 0);
}

CALLED unsigned descend(unsigned *a, unsigned depth) {
  a[0] = mix(a[0], a[1]);
  return depth ? descend(a + 1, depth - 1) * a[1] + a[0] : 1;
}

// CHECK-DAG: 'recursive' (24 bytes) stays {{.*}}[passed-to-call]
// LAUNCH: block=32
extern "C" __global__ void recursion(BUFFERS) {
  unsigned recursive[6];
  fill(recursive, in);
  out[id()] = fold(recursive, descend(recursive, id() % 5));
}

CALLED void reverse(unsigned *a) {
  UNROLLED for (int i = 0; i < 60; i++) a[i] ^= a[59 - i] * 3;
}

// CHECK-DAG: 'wide' (240 bytes) stays {{.*}}[passed-to-call]
// LAUNCH: block=32
extern "C" __global__ void too_many_words(BUFFERS) {
  unsigned wide[60];
  fill(wide, in);
  reverse(wide);
  out[id()] = fold(wide, 0);
}

struct Words {
  unsigned w[64];
};

CALLED unsigned write_then_read(Words copy, Words &original, unsigned h) {
  original.w[h % 64] = 0;
  return copy.w[h % 64];
}

// The original changes while the callee reads its copy.
// CHECK-DAG: 'both' (256 bytes) stays {{.*}}[passed-to-call]
// LAUNCH: block=32
extern "C" __global__ void by_value_and_by_reference(BUFFERS) {
  Words both;
  fill(both.w, in);
  out[id()] = write_then_read(both, both, in[id()]);
}

CALLED unsigned clear_then_read(Words copy, unsigned *memory, unsigned h) {
  memory[h % 64] = 0;
  return copy.w[h % 64];
}

// LAUNCH: block=1 grid=1
extern "C" __global__ void global_source_changes(BUFFERS) {
  out[64] = clear_then_read(*(Words *)out, out, in[0]);
}

CALLED unsigned write_between(const uint2 &v, unsigned *memory) {
  unsigned before = v.x;
  *memory = 5;
  return before + v.x + v.y;
}

// CHECK-DAG: 'either' (8 bytes) stays {{.*}}[mixed-pointer]
// LAUNCH: block=32
extern "C" __global__ void other_memory_changes(BUFFERS) {
  uint2 either = {id(), 1}, *own = (uint2 *)out + id();
  own->y = write_between(id() & 1 ? *own : either, &own->x);
}
