// The operator of element_flat.cu as a class, whose members are shared pointers and basis values.
// LAUNCH: threads=5619712 block=7,7,7 tolerance=1e-10
// ARGS: f64[n]=-1.0..1.0 f64[98]=-1.0..1.0 out:f64[3n]
#include "bench.h"

constexpr int N = 7, POINTS = N * N * N;

class Element {
  double *value, *gradient, row[2][N];
  int at[3];

  __device__ double line(const double *field, int axis, int which) const {
    int stride = axis == 0 ? 1 : axis == 1 ? N : N * N;
    const double *first = field + point() - at[axis] * stride;
    double sum = 0;
    for (int q = 0; q < N; q++)
      sum += row[which][q] * first[q * stride];
    return sum;
  }

public:
  __device__ Element(double *v, double *g)
      : value(v), gradient(g), at{(int)threadIdx.x, (int)threadIdx.y, (int)threadIdx.z} {}
  __device__ int point() const { return at[0] + N * (at[1] + N * at[2]); }
  __device__ void differentiate(const double *basis) {
    for (int axis = 0; axis < 3; axis++) {
      for (int q = 0; q < N; q++) {
        row[0][q] = basis[at[axis] * N + q];
        row[1][q] = basis[N * N + at[axis] * N + q];
      }
      for (int d = 0; d < 3; d++) {
        double sum = line(axis ? gradient + d * POINTS : value, axis, d == axis);
        __syncthreads();
        gradient[d * POINTS + point()] = sum;
        __syncthreads();
      }
    }
  }
};

extern "C" __global__ void __launch_bounds__(POINTS)
    element_class(const double *in, const double *__restrict__ basis, double *out) {
  __shared__ double value[POINTS], gradient[3 * POINTS];
  Element element(value, gradient);
  value[element.point()] = in[blockIdx.x * POINTS + element.point()];
  __syncthreads();
  element.differentiate(basis);
  for (int d = 0; d < 3; d++)
    out[(blockIdx.x * 3 + d) * POINTS + element.point()] = gradient[d * POINTS + element.point()];
}
