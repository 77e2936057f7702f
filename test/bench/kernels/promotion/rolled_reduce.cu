// Seven 64-bit statistics for each warp, reduced in a loop with a large body and no pragma.
// LAUNCH: threads=1048576 block=256
// ARGS: i32[96n]=-100000..100000 sum:u64[7168] n 96
#include "bench.h"

static __device__ __forceinline__ long long warp_sum(long long value) {
#pragma unroll
  for (int distance = 16; distance; distance >>= 1) {
    unsigned low = __shfl_down_sync(~0u, (unsigned)value, distance);
    unsigned high = __shfl_down_sync(~0u, (unsigned)(value >> 32), distance);
    value += (long long)((unsigned long long)high << 32 | low);
  }
  return value;
}

extern "C" __global__ void __launch_bounds__(256)
    rolled_reduce(const int *in, unsigned long long *totals, int n, int samples) {
  long long sums[7] = {};
  for (int i = thread_index(); i < n * samples; i += n) {
    long long value = in[i];
    sums[0] += value;
    sums[1] += value * value;
    sums[2] += value > 0;
    sums[3] += value < 0;
    sums[4] += value & 255;
    sums[5] += value >> 8;
    sums[6] += value * i;
  }
  for (int j = 0; j < 7; j++) {
    long long total = warp_sum(sums[j]);
    if (threadIdx.x % 32 == 0)
      atomicAdd(totals + blockIdx.x % 1024 * 7 + j, (unsigned long long)total);
  }
}
