// A step of k-means for many small sets, with the centres in shared memory and float4 sums.
// LAUNCH: threads=524288
// ARGS: u32[64n] f32[32]=0..256 out:f32[32n] n 64
// HAND: shared
#include "bench.h"

constexpr int CLUSTERS = 8;

extern "C" __global__ void cluster_sums(const uchar4 *pixels, const float4 *palette, float4 *out,
                                        int n, int count) {
  __shared__ float4 centers[CLUSTERS];
  for (int c = threadIdx.x; c < CLUSTERS; c += blockDim.x)
    centers[c] = palette[c];
  __syncthreads();
  int t = thread_index();
  if (t >= n)
    return;
  PRIVATE_ZEROED(float4, sums, CLUSTERS);
  for (int i = 0; i < count; i++) {
    uchar4 pixel = pixels[i * n + t];
    int nearest = 0;
    float best = 1e30f;
    for (int c = 0; c < CLUSTERS; c++) {
      float r = pixel.x - centers[c].x, g = pixel.y - centers[c].y, b = pixel.z - centers[c].z;
      float distance = r * r + g * g + b * b;
      if (distance < best) {
        best = distance;
        nearest = c;
      }
    }
    float4 sum = sums[nearest];
    sums[nearest] = make_float4(sum.x + pixel.x, sum.y + pixel.y, sum.z + pixel.z, sum.w + 1);
  }
  for (int c = 0; c < CLUSTERS; c++)
    out[c * n + t] = sums[c];
}
