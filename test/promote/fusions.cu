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

#ifdef CARRIED
// Once LLVM has unrolled the second loop, its sums have two products to choose from.
// RUN: env ONCHIP_OPTIONS=place=registers %clang-cuda -O3 -ffp-contract=fast %load-plugin -S \
// RUN:   -emit-llvm -DCARRIED %s -o - | FileCheck %s --check-prefix=CARRIED
// CARRIED: call {{.*}}@llvm.fmuladd.f32
// CARRIED-LABEL: define {{.*}} @carried(
// CARRIED-NOT: {{alloca|call .*@llvm.fmuladd}}
extern "C" __global__ void __launch_bounds__(64) carried(const float *in, float *out, int rows) {
  float cells[4] = {}, before = 0;
  for (int row = 0; row < rows; row++)
    cells[row] = in[row];
  __builtin_memcpy(out, cells, sizeof cells);
  for (int i = 0; i < rows * 9; i++) {
    out[4 + i] = before + in[i] * 3;
    before = in[100 + i] * in[200 + i];
  }
}
#endif

// Where denormals are flushed, LLVM would fold a multiply-add of constants otherwise.
// RUN: env ONCHIP_OPTIONS=place=registers %clang-cuda -O3 -ffp-contract=fast %load-plugin -S \
// RUN:   -emit-llvm -fgpu-flush-denormals-to-zero %s -o - | not grep llvm.fmuladd
