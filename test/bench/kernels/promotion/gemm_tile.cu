// C = alpha A'B + beta D, with an 8x8 tile of C in each thread and no unroll pragma.
// LAUNCH: threads=262144 block=256 tolerance=1e-4
// ARGS: f32[4n]=-1.0..1.0 f32[1048576]=-1.0..1.0 f32[64n]=-1.0..1.0 out:f32[64n] n 4096 256 2.0 0.5
#include "bench.h"

constexpr int TILE = 128, DEPTH = 8;

extern "C" __global__ void __launch_bounds__(256)
    gemm_tile(const float *a, const float *b, const float *d, float *c, int n, int columns,
              int inner, float alpha, float beta) {
  __shared__ float a_tile[DEPTH][TILE], b_tile[DEPTH][TILE];
  int rows = n * 64 / columns, tx = threadIdx.x % 16, ty = threadIdx.x / 16;
  int first_row = blockIdx.x / (columns / TILE) * TILE,
      first_column = blockIdx.x % (columns / TILE) * TILE;
  float sums[8][8] = {};
  for (int k = 0; k < inner; k += DEPTH) {
    for (int i = threadIdx.x; i < DEPTH * TILE; i += 256) {
      a_tile[i / TILE][i % TILE] = a[(k + i / TILE) * rows + first_row + i % TILE];
      b_tile[i / TILE][i % TILE] = b[(k + i / TILE) * columns + first_column + i % TILE];
    }
    __syncthreads();
    for (int p = 0; p < DEPTH; p++) {
      float left[8], right[8];
      for (int i = 0; i < 8; i++) {
        left[i] = a_tile[p][i * 16 + ty];
        right[i] = b_tile[p][i * 16 + tx];
      }
      for (int i = 0; i < 8; i++)
        for (int j = 0; j < 8; j++)
          sums[i][j] += left[i] * right[j];
    }
    __syncthreads();
  }
  for (int i = 0; i < 8; i++)
    for (int j = 0; j < 8; j++) {
      int at = (first_row + i * 16 + ty) * columns + first_column + j * 16 + tx;
      c[at] = alpha * sums[i][j] + beta * d[at];
    }
}
