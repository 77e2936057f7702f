// Edit distance from a short pattern to each thread's text, keeping one row of the table.
// LAUNCH: threads=1048576
// ARGS: u8[64n]=0..4 u8[16]=0..4 out:i32[n] n 64 14
// HAND: shared
#include "bench.h"

constexpr int MAX_PATTERN = 16;

extern "C" __global__ void edit_row(const uint8_t *texts, const uint8_t *pattern, int *out, int n,
                                    int text_length, int pattern_length) {
  int t = thread_index();
  if (t >= n)
    return;
  int length = min(pattern_length, MAX_PATTERN);
  PRIVATE(int, row, MAX_PATTERN + 1);
  for (int j = 0; j <= length; j++)
    row[j] = j;
  for (int i = 0; i < text_length; i++) {
    uint8_t letter = texts[i * n + t];
    int diagonal = row[0];
    row[0] = i + 1;
    for (int j = 1; j <= length; j++) {
      int above = row[j];
      row[j] = min(min(above, row[j - 1]) + 1, diagonal + (letter != pattern[j - 1]));
      diagonal = above;
    }
  }
  out[t] = row[length];
}
