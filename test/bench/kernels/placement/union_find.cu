// Counts the connected regions of each 8x8 tile of a binary image, by union-find.
// LAUNCH: threads=2097152
// ARGS: u32[2n] out:i32[n] n
// HAND: shared
#include "bench.h"

constexpr int SIDE = 8;

template <class Parents> static __device__ int find_root(Parents &parent, int pixel) {
  while (parent[pixel] != pixel)
    pixel = parent[pixel] = parent[parent[pixel]];
  return pixel;
}

extern "C" __global__ void union_find(const uint64_t *tiles, int *out, int n) {
  int t = thread_index();
  if (t >= n)
    return;
  uint64_t tile = tiles[t];
  PRIVATE(uint8_t, parent, SIDE *SIDE);
  int regions = 0;
  for (int pixel = 0; pixel < SIDE * SIDE; pixel++) {
    if (!(tile >> pixel & 1))
      continue;
    bool left = pixel % SIDE && tile >> (pixel - 1) & 1,
         up = pixel >= SIDE && tile >> (pixel - SIDE) & 1;
    int root = left ? find_root(parent, pixel - 1) : pixel;
    parent[pixel] = root;
    regions += !left;
    if (up) {
      int other = find_root(parent, pixel - SIDE);
      regions -= other != root;
      parent[max(root, other)] = min(root, other);
    }
  }
  out[t] = regions;
}
