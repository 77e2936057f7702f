// Dijkstra's algorithm on a small road graph in shared memory, with different tolls in each thread.
// LAUNCH: threads=1048576
// ARGS: u8[96]=0..24 u8[96]=1..100 u32[n] out:i32[n] n 24
// HAND: shared packed
#include "bench.h"

constexpr int MAX_NODES = 24, DEGREE = 4, FAR = 1 << 20;

extern "C" __global__ void shortest_paths(const uint8_t *targets, const uint8_t *lengths,
                                          const unsigned *tolls, int *out, int n, int nodes) {
  __shared__ uchar2 edges[MAX_NODES * DEGREE];
  for (int e = threadIdx.x; e < nodes * DEGREE; e += blockDim.x)
    edges[e] = make_uchar2(targets[e], lengths[e]);
  __syncthreads();
  int t = thread_index();
  if (t >= n)
    return;
  unsigned toll = tolls[t];
  PRIVATE(int, distance, MAX_NODES);
  PRIVATE_BITS(bool, settled, MAX_NODES, 1);
  for (int v = 0; v < nodes; v++) {
    distance[v] = FAR;
    settled[v] = false;
  }
  distance[t % nodes] = 0;
  int total = 0;
  for (int round = 0; round < nodes; round++) {
    int nearest = -1, best = FAR;
    for (int v = 0; v < nodes; v++)
      if (!settled[v] && distance[v] < best) {
        best = distance[v];
        nearest = v;
      }
    if (nearest < 0)
      break;
    settled[nearest] = true;
    total += best;
    for (int e = 0; e < DEGREE; e++) {
      uchar2 edge = edges[nearest * DEGREE + e];
      int through = best + edge.y + (toll >> edge.x & 1) * 50;
      if (through < distance[edge.x])
        distance[edge.x] = through;
    }
  }
  out[t] = total;
}
