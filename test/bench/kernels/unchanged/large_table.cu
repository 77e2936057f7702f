// A knapsack table of 2 KB in each thread, which is too large for any place on the chip.
// LAUNCH: threads=262144
// ARGS: u8[6n] u8[6]=16..128 out:i32[n] n 6 511
#include "bench.h"

constexpr int MAX_CAPACITY = 511;

extern "C" __global__ void large_table(const uint8_t *values, const uint8_t *weights, int *out,
                                       int n, int items, int capacity) {
  int t = thread_index();
  if (t >= n)
    return;
  int best[MAX_CAPACITY + 1];
  for (int room = 0; room <= capacity; room++)
    best[room] = 0;
  for (int item = 0; item < items; item++) {
    int value = values[item * n + t], weight = weights[item];
    for (int room = capacity; room >= weight; room--)
      best[room] = max(best[room], best[room - weight] + value);
  }
  out[t] = best[capacity];
}
