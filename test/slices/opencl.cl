// OpenCL's required size bounds the slab, and a local pointer parameter is dynamic shared memory.
// RUN: %clang %load-plugin --target=nvptx64-nvidia-nvcl -march=sm_90 -Xclang -target-feature \
// RUN:   -Xclang +ptx80 -nogpulib -O3 -S -Rpass=onchip -Rpass-missed=onchip -fno-caret-diagnostics \
// RUN:   -mllvm -onchip-options=place=shared %s -o %t.ptx 2>&1 | FileCheck %s --check-prefix=REMARK
// RUN: FileCheck %s < %t.ptx

// REMARK: slices for 96 threads take 6144 bytes
// CHECK-LABEL: .entry required(
// CHECK: .maxntid 96
// CHECK-NOT: .local
// CHECK: st.shared
__attribute__((reqd_work_group_size(8, 4, 3))) kernel void required(global uint *data, int n) {
  uint counts[16] = {0};
  for (int i = 0; i < n; i++)
    counts[data[i] % 16]++;
  data[0] = counts[n % 16];
}

// REMARK: [dynamic-shared]
kernel void scratch(global uint *data, local uint *room, int n) {
  uint counts[16] = {0};
  for (int i = 0; i < n; i++)
    counts[data[i] % 16]++;
  room[0] = counts[n % 16];
}
