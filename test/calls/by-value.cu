// A callee that only reads a by-value argument, at a run-time index, reads the original.
// RUN: %clang-cuda -O3 -fpass-plugin=%plugin -S %s -o %t.ptx
// RUN: FileCheck %s --implicit-check-not=__local_depot < %t.ptx
// RUN: %if ptxas %{ %ptxas -arch=sm_90 -v %t.ptx -o %t.cubin 2>&1 \
// RUN:   | FileCheck %s --check-prefix=FRAME --implicit-check-not='{{[1-9][0-9]*}} bytes stack' %}
// RUN: %compare %s --places auto,registers

// Before sm_70 and PTX 7.7, a kernel can't hand out its parameter's address.
// RUN: %clang-cuda -O3 -fpass-plugin=%plugin -S %s -o - --no-offload-arch=all --offload-arch=sm_60 \
// RUN:   | FileCheck %s --check-prefix=OLD --implicit-check-not=cvta.param
// RUN: %clang-cuda -O3 -fpass-plugin=%plugin -S %s -o - --no-offload-arch=all --offload-arch=sm_80 \
// RUN:   --cuda-feature=+ptx70 | FileCheck %s --check-prefix=OLD --implicit-check-not=cvta.param
// OLD: .entry from_parameter(
// FRAME: 0 bytes stack frame

#include "../copies/Inputs/kernels.h"

struct Taps {
  unsigned bias, w[21];
};

CALLED unsigned tap(Taps t, unsigned h) { return t.w[h % 21] + t.bias; }
CALLED unsigned two_taps(Taps t, unsigned h) { return tap(t, h) * tap(t, h >> 8); }
CALLED unsigned tap_of(const Taps &t, unsigned h) { return t.w[h % 21]; }

// CHECK-LABEL: .entry from_parameter(
// CHECK: cvta.param
// LAUNCH: block=32
extern "C" __global__ void from_parameter(BUFFERS, Taps t) { out[id()] = tap(t, in[id()]); }

// CHECK-LABEL: .entry down_a_chain(
// LAUNCH: block=32
extern "C" __global__ void down_a_chain(BUFFERS, Taps t, Taps u) { out[id()] = two_taps(t, in[id()]) + tap_of(u, id()); }

// CHECK-LABEL: .entry copy_by_reference(
// LAUNCH: block=32
extern "C" __global__ void copy_by_reference(BUFFERS, Taps t) {
  Taps copy = t;
  out[id()] = tap_of(copy, in[id()]);
}

__constant__ Taps fixed;

// CHECK-LABEL: .entry from_constant_memory(
// LAUNCH: block=32 symbol=fixed:words
extern "C" __global__ void from_constant_memory(BUFFERS) { out[id()] = tap(fixed, in[id()]); }

// Nothing can change global memory while a callee that only reads is running.
// CHECK-LABEL: .entry from_global_memory(
// LAUNCH: block=32
extern "C" __global__ void from_global_memory(BUFFERS) {
  out[id()] = tap(((const Taps *)in)[id()], in[id()]);
}
