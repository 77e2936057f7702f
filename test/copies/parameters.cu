// A copy of a by-value parameter or of constant memory that is only read is read in place.
// RUN: %clang-cuda -O3 -S %s -o - | FileCheck %s --check-prefix=STOCK
// RUN: %clang-cuda -O3 -g -fno-discard-value-names -fpass-plugin=%plugin -Rpass=onchip \
// RUN:   -S %s -o %t.ptx 2> %t.remarks
// RUN: FileCheck %s --implicit-check-not=__local_depot < %t.ptx
// RUN: FileCheck %s --check-prefix=REMARK < %t.remarks
// RUN: %ptxas-verify %t.ptx
// RUN: %compare %s --places auto,registers

#include "Inputs/kernels.h"

struct Words {
  unsigned count, w[32];
};
struct Rows {
  Words row[3];
};

INLINE unsigned chase(Words words, unsigned h, int n) {
  for (int i = 0; i < n; i++)
    h = mix(h, words.w[h % 32]);
  return h;
}

// STOCK: .entry to_helper(
// STOCK-NOT: .entry
// STOCK: __local_depot
// CHECK-LABEL: .entry to_helper(
// LAUNCH: block=32
extern "C" __global__ void to_helper(BUFFERS, Words p) { out[id()] = chase(p, in[id()], n); }

// CHECK-LABEL: .entry copy_of_copy(
// REMARK-DAG: 'second' (132 bytes) is read from its source
// LAUNCH: block=32
extern "C" __global__ void copy_of_copy(BUFFERS, Words p) {
  Words first = p;
  Words second = first;
  out[id()] = first.w[in[id()] % 32] + 3 * second.w[in[id() + 1] % 32];
}

// CHECK-LABEL: .entry row_chosen_at_run_time(
// REMARK-DAG: 'row' (132 bytes) is read from its source
// LAUNCH: block=32
extern "C" __global__ void row_chosen_at_run_time(BUFFERS, Rows p) {
  unsigned h = in[id()];
  for (int i = 0; i < n; i++) {
    Words row = p.row[h % 3];
    h = mix(h, row.w[h % 32]);
    h = mix(h, row.w[h % 32] + row.count);
  }
  out[id()] = h;
}

// CHECK-LABEL: .entry copied_by_loop(
// REMARK-DAG: 'part' (80 bytes) is read from its source
// LAUNCH: block=32
extern "C" __global__ void copied_by_loop(BUFFERS, Words p) {
  unsigned part[20];
  ROLLED for (int i = 0; i < 20; i++) part[i] = p.w[i + 5];
  out[id()] = part[in[id()] % 20];
}

// The index has no known bound, so it might reach the closure's other members.
// CHECK-LABEL: .entry closure(
// LAUNCH: block=32 args=0..31
extern "C" __global__ void closure(BUFFERS, Words p) {
  unsigned seed = id() * 7;
  auto look_up = [seed, p, in](int i) { return p.w[in[i]] + seed; };
  out[id()] = look_up(id()) * look_up(id() + n);
}

// CHECK-LABEL: .entry one_word_patched(
// REMARK-DAG: 'patched' (132 bytes) is read from its source
// LAUNCH: block=32
extern "C" __global__ void one_word_patched(BUFFERS, Words p) {
  Words patched = p;
  unsigned h = in[id()];
  for (int i = 0; i < n; i++) {
    h = mix(h, patched.w[h % 32]);
    if (h & 4)
      patched.w[5] += h;
  }
  out[id()] = h + p.w[5];
}

// CHECK-LABEL: .entry parameter_written(
// LAUNCH: block=32
extern "C" __global__ void parameter_written(BUFFERS, Words p) {
  p.w[0] = in[id()];
  p.w[31] ^= id();
  out[id()] = chase(p, id(), n);
}

// CHECK-LABEL: .entry walked(
// LAUNCH: block=32
extern "C" __global__ void walked(BUFFERS, Words p) {
  Words copy = p;
  unsigned h = 0;
  ROLLED for (const unsigned *w = copy.w, *end = w + in[id()] % 33; w != end; w++) h = mix(h, *w);
  out[id()] = h;
}

__constant__ Words settings;

// CHECK-LABEL: .entry from_constant_memory(
// CHECK: ld.const
// LAUNCH: block=32 symbol=settings:words
extern "C" __global__ void from_constant_memory(BUFFERS) { out[id()] = chase(settings, in[id()], n); }

struct Bytes {
  unsigned char b[43];
};

// The source is less aligned than the copy.
// CHECK-LABEL: .entry unaligned_source(
// LAUNCH: block=32
extern "C" __global__ void unaligned_source(BUFFERS, Bytes p) {
  unsigned words[10];
  memcpy(words, p.b + 3, sizeof words);
  out[id()] = words[in[id()] % 10];
}
