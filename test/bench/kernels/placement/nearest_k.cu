// The 16 nearest of a set of points to each query, kept sorted by insertion.
// LAUNCH: threads=524288
// ARGS: f32[4n]=0..1024 f32[1024]=0..1024 out:i32[16n] n 256
// HAND: shared
#include "bench.h"

constexpr int K = 16;

struct alignas(8) Neighbor {
  float distance;
  int index;
};

extern "C" __global__ void nearest_k(const float4 *queries, const float4 *points, int *out, int n,
                                     int count) {
  int t = thread_index();
  if (t >= n)
    return;
  float4 query = queries[t];
  PRIVATE(Neighbor, best, K);
  for (int i = 0; i < K; i++)
    best[i] = {1e30f, -1};
  for (int p = 0; p < count; p++) {
    float dx = points[p].x - query.x, dy = points[p].y - query.y, dz = points[p].z - query.z;
    float distance = dx * dx + dy * dy + dz * dz;
    if (distance >= best[K - 1].distance)
      continue;
    int slot = K - 1;
    for (; slot > 0 && best[slot - 1].distance > distance; slot--)
      best[slot] = best[slot - 1];
    best[slot] = {distance, p};
  }
  for (int i = 0; i < K; i++)
    out[i * n + t] = best[i].index;
}
