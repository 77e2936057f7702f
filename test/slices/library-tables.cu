// libdevice's sin and cos use their table only for huge arguments, so it is worth no slice.
// REQUIRES: cuda-toolkit
// RUN: %slices %s -o %t.ptx -Xclang -mlink-builtin-bitcode \
// RUN:   -Xclang %cuda-path/nvvm/libdevice/libdevice.10.bc 2>&1 | grep '\[library-table\]'
// RUN: FileCheck %s --implicit-check-not=onchip_slab --implicit-check-not=.maxn < %t.ptx
// CHECK: __local_depot

extern "C" __device__ float __nv_sinf(float);
extern "C" __device__ double __nv_cos(double);

extern "C" __global__ void waves(float *data, int n) {
  for (int i = 0; i < n; i++)
    data[i] = __nv_sinf(data[i]) + __nv_cos(data[i + n]);
}
