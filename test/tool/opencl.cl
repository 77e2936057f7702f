// REQUIRES: libclc
// RUN: %onchip compile %s %quick -o %t.ptx 2>&1 | FileCheck %s --check-prefix=ALONE
// RUN: FileCheck %s < %t.ptx
// RUN: cat %s | %onchip compile - %quick | cmp - %t.ptx
// RUN: %if cuda-toolkit %{ %onchip compile %s --arch sm_90 --cuda-path %cuda-path | %ptxas-verify %}

// ALONE: warning: the PTX calls __nv_sqrtf and will not load without it

// CHECK: .entry reverse(
// CHECK: %tid.x
// CHECK: st.shared
// CHECK: ld.shared
__kernel void reverse(__global float *data) {
  __local float tile[64];
  tile[get_local_id(0)] = data[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  data[get_global_id(0)] = sqrt(tile[63 - get_local_id(0)]);
}
