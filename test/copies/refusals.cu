// A copy stays a copy where it or its source may change, or where the two can be told apart.
// RUN: %clang-cuda -O3 -g -fno-discard-value-names -fpass-plugin=%plugin -Rpass=onchip \
// RUN:   -S %s -o %t.ptx 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not="{{'kept.*(from its source|constant table)}}"
// RUN: %ptxas-verify %t.ptx
// RUN: %compare %s --places auto,registers

#include "Inputs/kernels.h"
#include <onchip/annotations.h>

struct Words {
  unsigned w[32];
};

// CHECK: 'control' (128 bytes) is read from its source
// LAUNCH: block=32
extern "C" __global__ void forwarded(BUFFERS, Words p) {
  Words control = p;
  out[id()] = control.w[in[id()] % 32];
}

// LAUNCH: block=32
extern "C" __global__ void source_changes(BUFFERS, Words p) {
  unsigned h = in[id()];
  p.w[h % 32] = h;
  Words kept = p;
  for (int i = 0; i < n; i++) {
    p.w[h % 32] += h;
    h = mix(h, kept.w[(h >> 8) % 32] + p.w[(h >> 16) % 32]);
  }
  out[id()] = h;
}

// LAUNCH: block=32
extern "C" __global__ void written_at_any_index(BUFFERS, Words p) {
  Words kept = p;
  kept.w[in[id()] % 32] = 0;
  out[id()] = kept.w[in[id() + 1] % 32];
}

// LAUNCH: block=32
extern "C" __global__ void either_source(BUFFERS, Words p, Words q) {
  Words kept = p;
  unsigned h = in[id()];
  for (int i = 0; i < n; i++) {
    h = mix(h, kept.w[h % 32]);
    if (h % 16 == 0)
      kept = q;
  }
  out[id()] = h;
}

CALLED void bump(Words &words, unsigned h) { words.w[h % 32]++; }

// LAUNCH: block=32
extern "C" __global__ void callee_writes(BUFFERS, Words p) {
  Words kept = p;
  bump(kept, in[id()]);
  out[id()] = kept.w[in[id()] % 32] - p.w[in[id()] % 32];
}

CALLED unsigned unless_same(const Words &a, const Words &b, unsigned h) {
  return &a == &b ? 0 : a.w[h % 32] + b.w[h >> 27];
}

// LAUNCH: block=32
extern "C" __global__ void addresses_compared(BUFFERS, Words p) {
  Words kept = p, kept_too = p;
  out[id()] = unless_same(kept, kept_too, in[id()]) + unless_same(kept, kept, id());
}

// LAUNCH: block=32
extern "C" __global__ void shared_addresses(BUFFERS) {
  __shared__ unsigned cells[32];
  cells[threadIdx.x] = in[id()];
  __syncthreads();
  unsigned *kept[16];
  UNROLLED for (int i = 0; i < 16; i++) kept[i] = cells + i * 5 % 32;
  out[id()] = *kept[in[id()] % 16];
}

// LAUNCH: block=32
extern "C" __global__ void constants_replaced(BUFFERS) {
  unsigned kept[16], h = in[id()];
  UNROLLED for (int i = 0; i < 16; i++) kept[i] = i * i;
  h = mix(h, kept[h % 16]);
  UNROLLED for (int i = 0; i < 16; i++) kept[i] = 1000 - i;
  out[id()] = mix(h, kept[h % 16]);
}

// LAUNCH: block=32
extern "C" __global__ void asked_to_stay(BUFFERS, Words p) {
  ONCHIP_LOCAL Words kept = p;
  out[id()] = kept.w[in[id()] % 32];
}

// The first snapshot is read before its source changes, and the second after.
// CHECK: 'snapshot' (128 bytes) is read from its source
// LAUNCH: block=32
extern "C" __global__ void local_source(BUFFERS) {
  Words state;
  fill(state.w, in);
  unsigned h = id();
  for (int i = 0; i < n; i++) {
    Words snapshot = state;
    h = mix(h, snapshot.w[h % 32]);
    state.w[h % 32] = h;
    Words kept = state;
    state.w[(h >> 8) % 32] += h;
    h = mix(h, kept.w[(h >> 16) % 32]);
  }
  out[id()] = h;
}

// LAUNCH: block=32
extern "C" __global__ void fill_depends_on_argument(BUFFERS) {
  unsigned kept[200], state = n;
  for (int i = 0; i < 200; i++)
    kept[i] = state = mix(state, i);
  out[id()] = kept[in[id()] % 200];
}
