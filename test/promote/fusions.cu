// Unrolling keeps the multiply-adds of stock code. LLVM would share the first subtractions of the
// two branches, and leave their products behind.
// RUN: env ONCHIP_OPTIONS=place=registers %clang-cuda -O3 -ffp-contract=fast %load-plugin -S %s -o - \
// RUN:   | FileCheck %s --implicit-check-not=local --implicit-check-not=mul.f32
// CHECK: fma.rn.f32

extern "C" __global__ void __launch_bounds__(64)
    update(const float *in, float *out, int count, int rows) {
  float cells[8];
  const float gain = in[threadIdx.x], *weights = in + 64;
  __builtin_memcpy(cells, in + 8 * threadIdx.x, sizeof cells);
  if (count == 0) {
    cells[0] -= gain;
  } else {
    int row = 0;
    do
      cells[row] -= gain * weights[row];
    while (++row < rows);
  }
  __builtin_memcpy(out + 8 * threadIdx.x, cells, sizeof cells);
}
