// The forward pass of an eight-state Viterbi decoder, with two rows that are swapped by pointer.
// LAUNCH: threads=1048576
// ARGS: u8[128n] out:i32[n] n 128
#include "bench.h"

constexpr int STATES = 8;

extern "C" __global__ void swapped_arrays(const uint8_t *symbols, int *out, int n, int length) {
  int t = thread_index();
  if (t >= n)
    return;
  int first[STATES], second[STATES], *costs = first, *next = second;
  for (int s = 0; s < STATES; s++)
    costs[s] = s ? 1000 : 0;
  for (int i = 0; i < length; i++) {
    int symbol = symbols[i * n + t];
    for (int s = 0; s < STATES; s++) {
      int error = abs(symbol - s * 36);
      next[s] = min(costs[s / 2] + error, costs[s / 2 + STATES / 2] + 255 - error);
    }
    int *held = costs;
    costs = next;
    next = held;
  }
  int best = costs[0];
  for (int s = 1; s < STATES; s++)
    best = min(best, costs[s]);
  out[t] = best;
}
