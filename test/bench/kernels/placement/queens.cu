// Backtracking: counts the ways to place seven queens on boards with some squares blocked.
// LAUNCH: threads=524288
// ARGS: u8[14n] out:i32[n] n 7
// HAND: shared
#include "bench.h"

constexpr int MAX_SIZE = 12;

extern "C" __global__ void queens(const uint8_t *noise, int *out, int n, int size) {
  int t = thread_index();
  if (t >= n)
    return;
  PRIVATE(unsigned, open, MAX_SIZE);
  PRIVATE(unsigned, untried, MAX_SIZE);
  PRIVATE(unsigned, placed, MAX_SIZE);
  for (int row = 0; row < size; row++)
    open[row] =
        (noise[2 * row * n + t] | (noise[(2 * row + 1) * n + t] & 0x55)) & ((1u << size) - 1);
  unsigned columns = 0, rising = 0, falling = 0;
  int row = 0, solutions = 0;
  untried[0] = open[0];
  while (row >= 0) {
    unsigned choices = untried[row], queen = choices & -choices;
    if (queen) {
      untried[row] = choices ^ queen;
      if (row == size - 1) {
        solutions++;
        continue;
      }
      placed[row] = queen;
    } else if (--row >= 0) {
      queen = placed[row];
    } else {
      break;
    }
    columns ^= queen;
    rising ^= queen << row;
    falling ^= queen << (size - row);
    if (choices) {
      row++;
      untried[row] = open[row] & ~(columns | rising >> row | falling >> (size - row));
    }
  }
  out[t] = solutions;
}
