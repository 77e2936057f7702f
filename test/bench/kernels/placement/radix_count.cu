// The counting pass of a radix sort: private digit counts, merged in the block's shared memory.
// LAUNCH: threads=1048576
// ARGS: u32[64n] sum:u32[16] n 64 12
// HAND: shared registers
#include "bench.h"

constexpr int DIGITS = 16;

extern "C" __global__ void radix_count(const unsigned *keys, unsigned *totals, int n,
                                       int keys_per_thread, int shift) {
  __shared__ unsigned block_counts[DIGITS];
  for (int digit = threadIdx.x; digit < DIGITS; digit += blockDim.x)
    block_counts[digit] = 0;
  __syncthreads();
  int t = thread_index();
  PRIVATE_ZEROED(unsigned, counts, DIGITS);
  if (t < n)
    for (int i = 0; i < keys_per_thread; i++)
      counts[keys[i * n + t] >> shift & (DIGITS - 1)]++;
  for (int i = 0; i < DIGITS; i++) {
    // Lanes start at different digits, so that their atomics collide less.
    int digit = (i + threadIdx.x) % DIGITS;
    atomicAdd(&block_counts[digit], counts[digit]);
  }
  __syncthreads();
  for (int digit = threadIdx.x; digit < DIGITS; digit += blockDim.x)
    atomicAdd(&totals[digit], block_counts[digit]);
}
