// The gradient on a hexahedral finite element by sum factorisation, as one flat function.
// LAUNCH: threads=5619712 block=7,7,7 tolerance=1e-10
// ARGS: f64[n]=-1.0..1.0 f64[98]=-1.0..1.0 out:f64[3n]
#include "bench.h"

constexpr int N = 7, POINTS = N * N * N;

extern "C" __global__ void __launch_bounds__(POINTS)
    element_flat(const double *in, const double *__restrict__ basis, double *out) {
  __shared__ double value[POINTS], gradient[3 * POINTS];
  int at[3] = {(int)threadIdx.x, (int)threadIdx.y, (int)threadIdx.z};
  int point = at[0] + N * (at[1] + N * at[2]);
  value[point] = in[blockIdx.x * POINTS + point];
  __syncthreads();
  for (int axis = 0; axis < 3; axis++) {
    int stride = axis == 0 ? 1 : axis == 1 ? N : N * N;
    double row[2][N];
    for (int q = 0; q < N; q++) {
      row[0][q] = basis[at[axis] * N + q];
      row[1][q] = basis[N * N + at[axis] * N + q];
    }
    for (int d = 0; d < 3; d++) {
      const double *first = (axis ? gradient + d * POINTS : value) + point - at[axis] * stride;
      double sum = 0;
      for (int q = 0; q < N; q++)
        sum += row[d == axis][q] * first[q * stride];
      __syncthreads();
      gradient[d * POINTS + point] = sum;
      __syncthreads();
    }
  }
  for (int d = 0; d < 3; d++)
    out[(blockIdx.x * 3 + d) * POINTS + point] = gradient[d * POINTS + point];
}
