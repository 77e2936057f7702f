// A random walk whose state is a struct, with one member indexed at run time.
// LAUNCH: threads=1048576
// ARGS: u32[n] out:i32[4n] n 256
#include "bench.h"

struct Walker {
  int turns, last_axis;
  long long position[3], low[3], high[3];
};

extern "C" __global__ void indexed_member(const unsigned *seeds, int *out, int n, int steps) {
  int t = thread_index();
  if (t >= n)
    return;
  unsigned state = seeds[t];
  Walker walker = {};
  for (int step = 0; step < steps; step++) {
    int axis = random_below(state, 3);
    walker.position[axis] += state & 0x10000 ? 1 : -1;
    walker.turns += axis != walker.last_axis;
    walker.last_axis = axis;
    for (int d = 0; d < 3; d++) {
      walker.low[d] = min(walker.low[d], walker.position[d]);
      walker.high[d] = max(walker.high[d], walker.position[d]);
    }
  }
  for (int d = 0; d < 3; d++)
    out[d * n + t] = walker.high[d] - walker.low[d];
  out[3 * n + t] = walker.turns;
}
