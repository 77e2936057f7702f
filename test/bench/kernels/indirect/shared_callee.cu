// A noinline helper runs a finite automaton whose tables are in shared memory.
// LAUNCH: threads=1048576
// ARGS: u8[1024]=0..64 u32[64n] out:u32[n] sum:u32[64] n 64
#include "bench.h"

constexpr int STATES = 64, LETTERS = 16;

static __device__ __noinline__ unsigned advance(const uint8_t *transitions, unsigned *visits,
                                                unsigned state, unsigned letters) {
  for (int i = 0; i < 8; i++, letters >>= 4)
    state = transitions[state * LETTERS + letters % LETTERS];
  atomicAdd(visits + state, 1u);
  return state;
}

extern "C" __global__ void shared_callee(const uint8_t *table, const unsigned *texts, unsigned *out,
                                         unsigned *totals, int n, int words) {
  __shared__ uint8_t transitions[STATES * LETTERS];
  __shared__ unsigned visits[STATES];
  for (int i = threadIdx.x; i < STATES * LETTERS; i += blockDim.x)
    transitions[i] = table[i];
  for (int s = threadIdx.x; s < STATES; s += blockDim.x)
    visits[s] = 0;
  __syncthreads();
  int t = thread_index();
  if (t < n) {
    unsigned state = 0;
    for (int w = 0; w < words; w++)
      state = advance(transitions, visits, state, texts[w * n + t]);
    out[t] = state;
  }
  __syncthreads();
  for (int s = threadIdx.x; s < STATES; s += blockDim.x)
    atomicAdd(totals + s, visits[s]);
}
