// Determinants of 4x4 matrices of doubles, by elimination with full pivoting.
// LAUNCH: threads=2097152 block=128 tolerance=1e-10
// ARGS: f64[16n]=-1.0..1.0 out:f64[n] n
// HAND: shared registers
#include "bench.h"

constexpr int N = 4;

extern "C" __global__ void __launch_bounds__(128)
    full_pivot_determinant(const double *matrices, double *out, int n) {
  int t = thread_index();
  if (t >= n)
    return;
  PRIVATE_2D(double, a, N, N);
  HAND_UNROLL
  for (int i = 0; i < N * N; i++)
    a[i / N][i % N] = matrices[i * n + t];
  double determinant = 1;
  HAND_UNROLL
  for (int k = 0; k < N; k++) {
    int row = k, column = k;
    double largest = 0;
    HAND_UNROLL
    for (int i = k; i < N; i++) {
      HAND_UNROLL
      for (int j = k; j < N; j++)
        if (fabs(a[i][j]) > largest) {
          largest = fabs(a[i][j]);
          row = i;
          column = j;
        }
    }
    HAND_UNROLL
    for (int j = k; j < N; j++) {
      double held = a[k][j];
      a[k][j] = a[row][j];
      a[row][j] = held;
    }
    HAND_UNROLL
    for (int i = k; i < N; i++) {
      double held = a[i][k];
      a[i][k] = a[i][column];
      a[i][column] = held;
    }
    double pivot = a[k][k];
    determinant *= (row != k) != (column != k) ? -pivot : pivot;
    HAND_UNROLL
    for (int i = k + 1; i < N; i++) {
      double factor = a[i][k] / pivot;
      HAND_UNROLL
      for (int j = k + 1; j < N; j++)
        a[i][j] -= factor * a[k][j];
    }
  }
  out[t] = determinant;
}
