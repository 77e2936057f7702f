// A finite-element operator as a class: its members are shared pointers and basis values. One
// rolled loop puts the whole object on the stack.
// EXPECT: no-stack no-generic
// RUN: %compare %s
// RUN: %clang-cuda %load-plugin -O3 -S %s -o %t.ptx
// RUN: %expect %t.ptx
constexpr int N = 7, POINTS = N * N * N;
__constant__ double basis[2][N * N];

class Element {
  double *value, *gradient, row[2][N];
  int at[3];

  __device__ double line(const double *field, int axis, int which) const {
    int stride = axis == 0 ? 1 : axis == 1 ? N : N * N;
    const double *first = field + point() - at[axis] * stride;
    double sum = 0;
    for (int q = 0; q < N; q++) sum += row[which][q] * first[q * stride];
    return sum;
  }

public:
  __device__ Element(double *v, double *g) : value(v), gradient(g), at{(int)threadIdx.x, (int)threadIdx.y, (int)threadIdx.z} {}
  __device__ int point() const { return at[0] + N * (at[1] + N * at[2]); }
  __device__ void differentiate() {
    for (int axis = 0; axis < 3; axis++) {
      for (int q = 0; q < N; q++) { row[0][q] = basis[0][at[axis] * N + q]; row[1][q] = basis[1][at[axis] * N + q]; }
      for (int d = 0; d < 3; d++) {
        double x = line(axis ? gradient + d * POINTS : value, axis, d == axis);
        __syncthreads();
        gradient[d * POINTS + point()] = x;
        __syncthreads();
      }
    }
  }
};

// LAUNCH: block=7,7,7 args=doubles,out symbol=basis:doubles
extern "C" __global__ void k(const double *in, double *out) {
  __shared__ double value[POINTS], gradient[3 * POINTS];
  Element e(value, gradient);
  value[e.point()] = in[blockIdx.x * POINTS + e.point()];
  __syncthreads();
  e.differentiate();
  for (int d = 0; d < 3; d++) out[(blockIdx.x * 3 + d) * POINTS + e.point()] = gradient[d * POINTS + e.point()];
}
