// A local object travels to a function that must not be inlined as scalars.
// RUN: %clang-cuda -O3 -S %s -o - | FileCheck %s --check-prefix=STOCK
// RUN: %clang-cuda -O3 -g -fno-discard-value-names -fpass-plugin=%plugin -Rpass=onchip \
// RUN:   -S %s -o %t.ptx 2> %t.remarks
// RUN: FileCheck %s --implicit-check-not=__local_depot < %t.ptx
// RUN: FileCheck %s --check-prefix=REMARK < %t.remarks
// RUN: %ptxas-verify %t.ptx
// RUN: %compare %s --places auto,registers
// RUN: %compare %s --places auto --options max-clones=3

#include "../copies/Inputs/kernels.h"
#include <onchip/annotations.h>

struct State {
  unsigned v[16];
};

// CHECK: .visible .func {{.*}}exported(
// CHECK-NEXT: .param .b64
// CHECK-NEXT: .param .b32
// CHECK-NEXT: )
extern "C" __device__ __attribute__((noinline)) bool exported(State *s, unsigned x) {
  if (x & 1)
    s->v[1] += s->v[9] * x;
  return s->v[1] & 2;
}

// STOCK: .entry by_pointer(
// STOCK-NOT: .entry
// STOCK: __local_depot
// CHECK-LABEL: .entry by_pointer(
// CHECK: call
// REMARK-DAG: 'state' is passed to its callees as scalars
// LAUNCH: block=32
extern "C" __global__ void by_pointer(BUFFERS) {
  State state;
  fill(state.v, in);
  out[id()] = fold(state.v, exported(&state, id()) + 2 * exported(&state, state.v[4]));
}

CALLED void third(unsigned *pair) { pair[0] = mix(pair[0], pair[1]); }
CALLED void second(unsigned *from) {
  third(from);
  third(from + 3);
}
CALLED unsigned first(State &s) {
  second(s.v + 2);
  return s.v[5] + s.v[15];
}

// CHECK-LABEL: .entry chain(
// LAUNCH: block=32
extern "C" __global__ void chain(BUFFERS) {
  State s;
  fill(s.v, in);
  out[id()] = fold(s.v, first(s));
}

CALLED unsigned add_twice(unsigned *to, const unsigned *from) {
  to[1] += from[1];
  to[2] += from[1];
  return from[2] + from[0];
}

// CHECK-LABEL: .entry aliased(
// LAUNCH: block=32
extern "C" __global__ void aliased(BUFFERS) {
  unsigned a[5], b[5];
  fill(a, in);
  fill(b, in + 5);
  unsigned h = add_twice(a, a);
  h = mix(h, add_twice(a, a + 1));
  h = mix(h, add_twice(a + 2, a + 1));
  h = mix(h, add_twice(b, a));
  out[id()] = fold(a, fold(b, h));
}

struct Record {
  bool flag;
  short small;
  double real;
  const unsigned *pointer;
  __device__ Record() {}
  __device__ Record(const Record &r) { memcpy(this, &r, sizeof r); }
};

CALLED Record make_record(const unsigned *in, unsigned h) {
  Record r;
  r.flag = h & 1;
  r.small = h >> 8;
  r.real = h;
  r.pointer = in + h % 99;
  return r;
}
CALLED void copy_record(Record &to, const Record &from) { memcpy(&to, &from, sizeof to); }

// CHECK-LABEL: .entry returned_in_memory(
// LAUNCH: block=32
extern "C" __global__ void returned_in_memory(BUFFERS) {
  Record r;
  copy_record(r, make_record(in, in[id()]));
  out[id()] = mix(r.flag + r.small, *r.pointer) + (unsigned)(r.real / 3);
}

CALLED unsigned scribble(State s, unsigned h) {
  s.v[2] ^= h;
  third(s.v + 2);
  return s.v[2] + s.v[7];
}

// The callee's writes to its copy must not come back.
// CHECK-LABEL: .entry by_value(
// LAUNCH: block=32
extern "C" __global__ void by_value(BUFFERS) {
  State s;
  fill(s.v, in);
  out[id()] = fold(s.v, scribble(s, id()));
}

template <class F> CALLED void twice(const F &f) {
  f();
  f();
}

// CHECK-LABEL: .entry captured_by_reference(
// LAUNCH: block=32
extern "C" __global__ void captured_by_reference(BUFFERS) {
  unsigned a[4], h = id();
  fill(a, in);
  twice([&] { a[1] = h = mix(h, a[3] + a[1]); });
  out[id()] = fold(a, h);
}

CALLED void stir(unsigned *a, unsigned h) { a[h % 6] += a[(h >> 8) % 6]; }

// CHECK-LABEL: .entry requested(
// LAUNCH: block=32
extern "C" __global__ void requested(BUFFERS) {
  ONCHIP_REGISTERS unsigned a[7];
  fill(a, in);
  stir(a + 1, in[id()]);
  out[id()] = fold(a, 0);
}

CALLED void turn(uint2 &pair) { pair = {pair.y, mix(pair.x, pair.y)}; }

// CHECK-LABEL: .entry element_chosen_at_run_time(
// LAUNCH: block=32
extern "C" __global__ void element_chosen_at_run_time(BUFFERS) {
  ONCHIP_REGISTERS uint2 pairs[3] = {{id(), 1}, {2, id()}, {4, 5}};
  for (int i = 0; i < n; i++)
    turn(pairs[in[id() + i] % 3]);
  out[id()] = pairs[0].x + pairs[1].y + pairs[2].x;
}

CALLED void widen(const unsigned *narrow, unsigned long long *wide) { *wide = *wide * 3 + *narrow; }

// CHECK-LABEL: .entry unequal_alignments(
// LAUNCH: block=32
extern "C" __global__ void unequal_alignments(BUFFERS) {
  struct {
    unsigned unused, narrow;
    unsigned long long wide;
  } s = {0, in[id()], id()};
  widen(&s.narrow, &s.wide);
  out[id()] = s.wide >> 3;
}

CALLED void square(unsigned h, unsigned *result) {
  if (result)
    *result = h * h;
}

// CHECK-LABEL: .entry optional_result(
// LAUNCH: block=32
extern "C" __global__ void optional_result(BUFFERS) {
  unsigned result = 0;
  square(in[id()], &result);
  square(n, id() & 1 ? out + 100 + id() : nullptr);
  out[id()] = result;
}

CALLED unsigned digest(const unsigned *begin, const unsigned *end) {
  unsigned h = 0;
  ROLLED for (; begin != end; begin++) h = mix(h, *begin);
  return h;
}

// CHECK-LABEL: .entry range(
// LAUNCH: block=32
extern "C" __global__ void range(BUFFERS) {
  ONCHIP_REGISTERS unsigned a[5];
  fill(a, in);
  out[id()] = digest(a + 1, a + 5) + digest(in, in + n);
}

CALLED unsigned product(const uint4 &v) { return v.x * v.y + v.w; }
CALLED unsigned product_of_copy(uint4 v) { return v.x * v.z + v.w; }

// CHECK-LABEL: .entry local_or_global(
// LAUNCH: block=64
extern "C" __global__ void local_or_global(BUFFERS) {
  uint4 pad = {id(), 1, 2, 3};
  const uint4 &v = id() < n ? ((const uint4 *)in)[id()] : pad;
  out[id()] = product(v) ^ product_of_copy(v);
}
