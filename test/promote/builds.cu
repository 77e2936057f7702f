// Every way of building gives the same places, and valid code.
// DEFINE: %{compile} = %clang-cuda -fpass-plugin=%plugin %s
// DEFINE: %{check} = FileCheck %s --implicit-check-not=__local_depot
// RUN: %{compile} -O0 -S -o - | %ptxas-verify
// RUN: %{compile} -O1 -S -o - | %{check}
// RUN: %{compile} -O2 -S -o - | %{check}
// RUN: %{compile} -Os -S -o - | %{check}
// RUN: %{compile} -O3 -ffast-math -fgpu-rdc -S -o - | %{check}
// RUN: %{compile} -O3 -S -o %t.ptx
// RUN: %{check} < %t.ptx
// RUN: %ptxas-verify %t.ptx
// RUN: %compare %s --places auto --passes 'default<O1>' --passes 'default<Os>' --passes onchip,onchip

// Narrow pointers.
// RUN: %{compile} -O3 -fcuda-short-ptr -mllvm -nvptx-short-ptr -S -o %t.short.ptx
// RUN: %{check} < %t.short.ptx
// RUN: %ptxas-verify %t.short.ptx
// RUN: %compare %s --places auto -fcuda-short-ptr -mllvm -nvptx-short-ptr
// RUN: %{compile} -O3 --target=i386-unknown-linux-gnu -S -o %t.32.ptx
// RUN: grep '.address_size 32' %t.32.ptx
// RUN: %{check} < %t.32.ptx

// The output is reproducible, and a second copy of the plugin finds nothing left to place.
// RUN: %{compile} -O3 -S -o - | cmp - %t.ptx
// RUN: cp %plugin %t.copy.so
// RUN: %{compile} -O3 -fpass-plugin=%t.copy.so -S -o - | %{check}
// RUN: %{compile} -O3 -fpass-plugin=%plugin -S -o - | %{check}

// Debug information changes no instruction.
// DEFINE: %{ir} = -O3 -Xclang -disable-llvm-passes -emit-llvm -c -o -
// DEFINE: %{code} = %stock-opt -passes=strip,strip-dead-prototypes -S | sed -n -e '/^define/,/^}/{s/,* ![a-z.]* ![0-9]*//g;p}'
// RUN: %clang-cuda %s %{ir} | %opt -passes='function(sroa),onchip' | %{code} > %t.plain
// RUN: %clang-cuda %s -g --cuda-noopt-device-debug %{ir} | %opt -passes='function(sroa),onchip' \
// RUN:   | %{code} > %t.debug
// RUN: grep select %t.plain
// RUN: diff %t.plain %t.debug
// RUN: %{compile} -O3 -emit-llvm -c -o - | %{code} > %t.plain
// RUN: %{compile} -O3 -g --cuda-noopt-device-debug -emit-llvm -c -o - | %{code} > %t.debug
// RUN: diff %t.plain %t.debug
// RUN: %{compile} -O3 -g -S -o - | %ptxas-verify

#include "Inputs/thread.h"
#include <onchip/annotations.h>

// CHECK-LABEL: .entry unrolled(
// LAUNCH: args=words,out,9
extern "C" __global__ void unrolled(const unsigned *in, unsigned *out, int n) {
  ONCHIP_REGISTERS unsigned row[10] = {};
  unsigned x = 0;
  for (int round = 0; round < n; round++)
    for (int i = 0; i < n; i++)
      row[i] = x = x * 5 + row[i] + in[thread() + round];
  out[thread()] = x;
}

// CHECK-LABEL: .entry selected(
// CHECK: selp
// LAUNCH:
extern "C" __global__ void selected(const unsigned *in, unsigned *out, int n) {
  ONCHIP_REGISTERS unsigned stack[5] = {};
  unsigned *top = stack;
  for (int i = 0; i < n; i++) {
    *top += in[thread() + i];
    top = top == stack + 4 ? stack : top + (*top & 1);
  }
  out[thread()] = *top + (top - stack);
}

// CHECK-LABEL: .entry sliced(
// CHECK: st.shared
// LAUNCH:
extern "C" __global__ void __launch_bounds__(64) sliced(const unsigned *in, unsigned *out, int n) {
  ONCHIP_SHARED unsigned short bins[16] = {};
  for (int i = 0; i < n; i++)
    bins[in[thread() + i] % 16]++;
  out[thread()] = bins[thread() % 16];
}
