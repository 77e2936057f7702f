// Smith-Waterman scores with affine gaps, for one query against a read in each thread.
// LAUNCH: threads=524288
// ARGS: u8[48n]=0..4 u8[48]=0..4 out:i32[n] n 48 40
// HAND: shared
#include "bench.h"

constexpr int MAX_QUERY = 48, MATCH = 2, MISMATCH = -1, GAP_OPEN = 3, GAP_EXTEND = 1;

extern "C" __global__ void affine_alignment(const uint8_t *reads, const uint8_t *query, int *out,
                                            int n, int read_length, int query_length) {
  int t = thread_index();
  if (t >= n)
    return;
  PRIVATE_ZEROED(int16_t, scores, MAX_QUERY);
  PRIVATE_ZEROED(int16_t, gaps, MAX_QUERY);
  int best = 0;
  for (int i = 0; i < read_length; i++) {
    uint8_t base = reads[i * n + t];
    int diagonal = 0, left = 0, left_gap = 0;
    for (int j = 0; j < query_length; j++) {
      int above = scores[j], above_gap = max(gaps[j] - GAP_EXTEND, above - GAP_OPEN);
      left_gap = max(left_gap - GAP_EXTEND, left - GAP_OPEN);
      left =
          max(max(diagonal + (base == query[j] ? MATCH : MISMATCH), 0), max(above_gap, left_gap));
      scores[j] = left;
      gaps[j] = above_gap;
      diagonal = above;
      best = max(best, left);
    }
  }
  out[t] = best;
}
