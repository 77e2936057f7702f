// An array that outgrows the registers is unrolled all the same in candidate 21, for ptxas to spill.
// REQUIRES: ptxas, llvm-22+
// UNSUPPORTED: sanitizers
// RUN: %verdict %same-code %clang-cuda %load-plugin -O3 -S %options=max-candidates=21 %s -o - \
// RUN:   | FileCheck %s --implicit-check-not='{{(apart|swaps)_onchip_candidate_21}}'
// CHECK: whole_onchip_candidate_21 is the same

static __device__ __forceinline__ unsigned stir(const unsigned *in, int count) {
  unsigned state[72], sum = 0;
  for (int i = 0; i < 72; i++)
    state[i] = in[i * 32 + threadIdx.x];
  for (int round = 0; round < count; round++)
    for (int i = 0; i < 71; i++) {
      unsigned word = state[i] * 3 + state[i + 1];
      word ^= word >> 3, word *= word | round, word ^= word >> 7, word += word << round;
      word ^= word >> 5, word *= word | 9, word ^= word >> 11;
      state[i] = word;
    }
  for (int i = 0; i < 72; i++)
    sum ^= state[i];
  return sum;
}

extern "C" __global__ void whole(const unsigned *in, unsigned *out, int count) {
  out[threadIdx.x] = stir(in, count);
}

static __device__ __noinline__ unsigned stir_apart(const unsigned *in, int count) {
  return stir(in, count);
}

// With no slab it adopts no callee, and so its plan can't say where that one's array goes.
extern "C" __global__ void apart(const unsigned *in, unsigned *out, int count) {
  extern __shared__ unsigned sums[];
  sums[threadIdx.x] = stir_apart(in, count);
  __syncthreads();
  out[threadIdx.x] = sums[count];
}

// Unrolling would leave selects among all 64 words, in each of 64 copies.
extern "C" __global__ void swaps(const unsigned *in, unsigned *out, int count) {
  unsigned cards[64];
  __builtin_memcpy(cards, in, sizeof cards);
  for (int i = 0; i < 64; i++) {
    unsigned held = cards[i], other = (held + threadIdx.x) % 64;
    cards[i] = cards[other];
    cards[other] = held;
  }
  out[threadIdx.x] = cards[count % 64];
}
