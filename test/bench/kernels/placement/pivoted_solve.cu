// A batch of 6x6 linear systems, by Gaussian elimination with partial pivoting.
// LAUNCH: threads=1048576 tolerance=1e-4
// ARGS: f32[42n]=-1.0..1.0 out:f32[6n] n
// HAND: shared registers
#include "bench.h"

constexpr int N = 6;

// One large entry in each row and column keeps the systems well conditioned, and the pivots vary.
extern "C" __global__ void setup(float *systems, float *, int n) {
  int t = thread_index();
  if (t >= n)
    return;
  unsigned state = t * 2654435761u;
  int column[N];
  for (int i = 0; i < N; i++) {
    int j = random_below(state, i + 1);
    column[i] = i == j ? i : column[j];
    column[j] = i;
  }
  for (int i = 0; i < N; i++)
    systems[(i * (N + 1) + column[i]) * n + t] += 2 * N;
}

extern "C" __global__ void pivoted_solve(const float *systems, float *solutions, int n) {
  int t = thread_index();
  if (t >= n)
    return;
  PRIVATE_2D(float, a, N, N + 1);
  HAND_UNROLL
  for (int i = 0; i < N; i++) {
    HAND_UNROLL
    for (int j = 0; j <= N; j++)
      a[i][j] = systems[(i * (N + 1) + j) * n + t];
  }
  HAND_UNROLL
  for (int k = 0; k < N; k++) {
    int pivot = k;
    HAND_UNROLL
    for (int i = k + 1; i < N; i++)
      if (fabsf(a[i][k]) > fabsf(a[pivot][k]))
        pivot = i;
    HAND_UNROLL
    for (int j = k; j <= N; j++) {
      float held = a[k][j];
      a[k][j] = a[pivot][j];
      a[pivot][j] = held;
    }
    float inverse = 1 / a[k][k];
    HAND_UNROLL
    for (int i = k + 1; i < N; i++) {
      float factor = a[i][k] * inverse;
      HAND_UNROLL
      for (int j = k + 1; j <= N; j++)
        a[i][j] -= factor * a[k][j];
    }
  }
  HAND_UNROLL
  for (int i = N - 1; i >= 0; i--) {
    float sum = a[i][N];
    HAND_UNROLL
    for (int j = i + 1; j < N; j++)
      sum -= a[i][j] * a[j][N];
    a[i][N] = sum / a[i][i];
    solutions[i * n + t] = a[i][N];
  }
}
