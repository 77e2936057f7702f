// The pragma in OpenCL C, also where clang compiles its own preprocessed output.
// REQUIRES: pragma
// DEFINE: %{stock} = %clang -target nvptx64--nvidiacl -march=sm_90 -cl-no-stdinc \
// DEFINE:   -Xclang -target-feature -Xclang +ptx80 -Wno-unknown-cuda-version
// DEFINE: %{compile} = %{stock} %load-plugin -Wall -Werror
// RUN: %{compile} -Xclang -disable-llvm-passes -S -emit-llvm %s -o - | FileCheck %s
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %{compile} -O3 -save-temps -S %s -o kernel.ptx
// RUN: not grep -E '__local_depot|\.shared' kernel.ptx
// RUN: %{stock} -O3 -S %s -o - | grep __local_depot

// CHECK: c"onchip.registers\00"
// CHECK: call void @llvm.var.annotation

kernel void k(global const unsigned *in, global float *out, int n) {
#pragma promote_to_registers
  float sums[4][6];
  for (int j = 0; j < 24; j++)
    sums[j / 6][j % 6] = 0;
  for (int i = 0; i < n; i++)
    sums[in[i] % 4][in[i] / 4 % 6] += i;
  for (int j = 0; j < 24; j++)
    out[j] = sums[j / 6][j % 6];
}
