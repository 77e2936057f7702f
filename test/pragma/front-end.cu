// The pragma puts the annotation on the next declaration, in device code alone.
// REQUIRES: pragma
// DEFINE: %{unoptimised} = -Xclang -disable-llvm-passes -fno-discard-value-names -S -emit-llvm -o -
// RUN: %clang-cuda %load-plugin -Wall -Werror %{unoptimised} %s | FileCheck %s
// RUN: %if llvm-22 %{ %clang-cuda -fpass-plugin=%plugin %{unoptimised} %s | FileCheck %s %}

// It survives preprocessing, and a second copy of the plugin.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %clang-cuda %load-plugin -Werror -save-temps %{unoptimised} %s | FileCheck %s
// RUN: cp %plugin %t.so
// RUN: %clang-cuda %load-plugin -fplugin=%t.so %{unoptimised} %s | FileCheck %s

// RUN: %clang-cuda --cuda-host-only -O2 -g -c %s -o %t.stock.o
// RUN: %clang-cuda --cuda-host-only -O2 -g -c %s -o %t.o %load-plugin
// RUN: cmp %t.stock.o %t.o

// RUN: %clang-cuda %load-plugin -DMISPLACED -fsyntax-only -Xclang -verify %s
// RUN: echo '#pragma promote_to_registers' | %clang-cuda %load-plugin -fsyntax-only - 2>&1 \
// RUN:   | grep 'no declaration follows it'

// Hosts that have no clang load the same file, even if they bind every symbol at once.
// RUN: env LD_BIND_NOW=1 %opt -passes=onchip -disable-output /dev/null

#define annotate a macro of the user
#define REAL float
#define IN_REGISTERS _Pragma("promote_to_registers")

// CHECK: @[[REGISTERS:.*]] = {{.*}} c"onchip.registers\00"
// CHECK-NOT: call void @llvm.var.annotation
template <int N> __host__ __device__ float sum(int i) {
  // CHECK: call void @llvm.var.annotation{{.*}}(ptr %grid, {{.*}}@[[REGISTERS]]
#pragma promote_to_registers
  REAL grid[N][N] = {};
  // CHECK-NOT: call void @llvm.var.annotation{{.*}}(ptr %plain
  float plain[N] = {};
  // CHECK: call void @llvm.var.annotation{{.*}}(ptr %one,
  // CHECK: call void @llvm.var.annotation{{.*}}(ptr %two,
#pragma promote_to_registers
#if 1
  // A comment or a directive may come between.
  alignas(16) float one[N] = {}, two[N] = {};
#endif
  // CHECK: call void @llvm.var.annotation{{.*}}(ptr %by_macro,
  IN_REGISTERS float by_macro[N] = {};
  return grid[i][i] + plain[i] + one[i] + two[i] + by_macro[i];
}

__host__ __device__ float four(int i) { return sum<4>(i); }

#ifdef MISPLACED
__device__ void misplaced(int *out) {
  // expected-warning@+1 {{takes no arguments}}
#pragma promote_to_registers(a)
  int a[2] = {};
  // expected-warning@+1 {{no declaration follows it}}
#pragma promote_to_registers
  for (int i = 0; i < 2; i++)
    out[i] = a[i];
  // expected-warning@+1 {{no declaration follows it}}
#pragma promote_to_registers
}
#endif
