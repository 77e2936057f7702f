// A copy that keeps four loads in flight through float4 temporaries.
// LAUNCH: threads=1048576
// ARGS: u32[64n] out:u32[64n] n 4
#include "bench.h"

extern "C" __global__ void copy_float4(const float4 *from, float4 *to, int n, int rounds) {
  int t = thread_index();
  if (t >= n)
    return;
  from += t;
  to += t;
  for (int round = 0; round < rounds; round++, from += 4 * n, to += 4 * n) {
    float4 a = from[0], b = from[n], c = from[2 * n], d = from[3 * n];
    to[0] = a;
    to[n] = b;
    to[2 * n] = c;
    to[3 * n] = d;
  }
}
