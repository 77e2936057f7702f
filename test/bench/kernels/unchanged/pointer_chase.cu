// A latency-bound walk through a graph, which needs every warp that fits and rarely notes a node.
// LAUNCH: threads=1048576
// ARGS: u32[4194304]=0..4194304 out:u32[n] n 64
// HAND: shared
#include "bench.h"

constexpr int MAX_MARKS = 64;

extern "C" __global__ void pointer_chase(const unsigned *successors, unsigned *out, int n,
                                         int hops) {
  int t = thread_index();
  if (t >= n)
    return;
  PRIVATE(unsigned, marks, MAX_MARKS);
  unsigned node = t;
  int count = 0;
  for (int hop = 0; hop < hops; hop++) {
    node = successors[node];
    if (node % 1024 == 0 && count < MAX_MARKS)
      marks[count++] = node;
  }
  out[t] = count ? node ^ marks[count / 2] : node;
}
