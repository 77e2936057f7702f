// A hash search that notes its rare hits in an array, which the hot loop almost never touches.
// LAUNCH: threads=1048576
// ARGS: u32[n] out:u32[n] n 1024 20000
// HAND: shared
#include "bench.h"

constexpr int MAX_HITS = 48;

extern "C" __global__ void cold_log(const unsigned *seeds, unsigned *out, int n, int tries,
                                    int target) {
  int t = thread_index();
  if (t >= n)
    return;
  PRIVATE(unsigned, hits, MAX_HITS);
  unsigned hash = seeds[t];
  int count = 0;
  for (int nonce = 0; nonce < tries; nonce++) {
    hash = (hash ^ hash >> 16) * 0x7feb352du + nonce;
    hash = (hash ^ hash >> 15) * 0x846ca68bu;
    if (hash < (unsigned)target && count < MAX_HITS)
      hits[count++] = nonce;
  }
  while (count > 0)
    hash = hash * 31 + hits[--count];
  out[t] = hash;
}
