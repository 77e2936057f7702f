// In registers, each cell carries out an indexed update for itself.
// RUN: env ONCHIP_OPTIONS=place=registers %clang-cuda -O3 %load-plugin -S %s -o %t.ptx
// RUN: FileCheck %s --implicit-check-not=__local_depot < %t.ptx
// RUN: %ptxas-verify %t.ptx
// RUN: %compare %s
// RUN: %compare %s --through-ptx --places registers --kernels '^(?!fused)'

// RUN: %clang-cuda -O3 -S %s -o %t.stock.ptx
// RUN: env ONCHIP_OPTIONS=place=registers %onchip compile %t.stock.ptx -o %t.lifted.ptx
// RUN: FileCheck %s --check-prefix=LIFTED < %t.lifted.ptx

#include "Inputs/thread.h"

#define EACH_INPUT _Pragma("nounroll") for (int i = 0; i < n; i++)

// No pick is left: one select for each cell, which ptxas turns into a predicate.
// CHECK-LABEL: .entry counts(
// CHECK: .pragma "nounroll"
// CHECK-COUNT-4: selp.b32
// CHECK-NOT: selp
// LAUNCH: block=64 args=words,out,100
extern "C" __global__ void counts(const unsigned *in, unsigned *out, int n) {
  unsigned count[4] = {};
  EACH_INPUT count[in[i * 128 + thread()] % 4]++;
  out[thread()] = count[0] + 7 * count[1] + 49 * count[2] + 343 * count[3];
}

// The other operand's pick has the same index, and goes too.
// CHECK-LABEL: .entry strides(
// CHECK: .pragma "nounroll"
// CHECK-COUNT-4: selp.{{[bf]}}32
// CHECK-NOT: selp
// LIFTED-LABEL: .entry strides(
// LIFTED-COUNT-4: sub.rn.f32
// LAUNCH: block=64 args=words,floats,out,100
extern "C" __global__ void strides(const unsigned *in, const float *by, float *out, int n) {
  float at[4] = {}, step[4] = {by[0], by[1], by[2], by[3]};
  EACH_INPUT {
    unsigned axis = in[i * 128 + thread()] % 4;
    at[axis] = step[axis] - at[axis];
  }
  for (int axis = 0; axis < 4; axis++)
    out[4 * thread() + axis] = at[axis];
}

// CHECK-LABEL: .entry two_steps(
// CHECK: .pragma "nounroll"
// CHECK-COUNT-4: selp.b32
// CHECK-NOT: selp
// LAUNCH: block=64 args=words,out,100
extern "C" __global__ void two_steps(const unsigned *in, unsigned *out, int n) {
  unsigned hash[4] = {in[0], in[1], in[2], in[3]};
  EACH_INPUT {
    unsigned word = in[i * 128 + thread()];
    hash[word % 4] = hash[word % 4] * 33 ^ word;
  }
  out[thread()] = hash[0] + 7 * hash[1] + 49 * hash[2] + 343 * hash[3];
}

// The sum is needed again, so the pick stays and two steps for each cell would only add to it.
// CHECK-LABEL: .entry sum_needed(
// CHECK: mul.lo.s32 {{.*}}, 33;
// CHECK-NOT: , 33;
// LAUNCH: block=64 args=words,out,100
extern "C" __global__ void sum_needed(const unsigned *in, unsigned *out, int n) {
  unsigned hash[4] = {in[0], in[1], in[2], in[3]}, total = 0;
  EACH_INPUT {
    unsigned word = in[i * 128 + thread()];
    total += hash[word % 4] = hash[word % 4] * 33 ^ word;
  }
  out[thread()] = total;
}

// Stock code rounds the product on its way through memory.
// CHECK-LABEL: .entry after_product(
// CHECK-NOT: fma
// LAUNCH: block=64 args=words,floats,out,100
extern "C" __global__ void after_product(const unsigned *in, const float *by, float *out, int n) {
  float level[4] = {};
  EACH_INPUT {
    for (int j = 0; j < 4; j++)
      level[j] *= by[0];
    level[in[i * 128 + thread()] % 4] += by[i];
  }
  for (int j = 0; j < 4; j++)
    out[4 * thread() + j] = level[j];
}

// The same, where unrolling brings the product of one iteration to the sum of the next.
// CHECK-LABEL: .entry before_product(
// CHECK-NOT: fma
// LAUNCH: block=64 args=words,floats,out,100
extern "C" __global__ void before_product(const unsigned *in, const float *by, float *out, int n) {
  float level[4] = {};
  for (int i = 0, j = in[thread()] % 4; i < n; i++) {
    level[j] += by[i];
    for (int k = 0; k < 4; k++)
      level[k] *= 0.9f;
  }
  for (int j = 0; j < 4; j++)
    out[4 * thread() + j] = level[j];
}

// Stock code fuses these, and so must each cell, wherever its result is needed.
// CHECK-LABEL: .entry fused(
// CHECK-NOT: {{(add|sub|mul).(rn.)?f32}}
// CHECK-COUNT-12: fma.rn.f32
// CHECK-NOT: {{(add|sub|mul).(rn.)?f32}}
// LAUNCH: block=64 args=words,1..99,out,2
extern "C" __global__ void fused(const unsigned *in, const int *whole, float *out, int n) {
  float level[4] = {1.0f * whole[0], 1.0f * whole[1], 1.0f * whole[2], 1.0f * whole[3]};
  unsigned word = in[thread()];
  level[word % 4] += 1.0f * whole[4] * whole[5];
  level[word / 4 % 4] -= 1.0f * whole[6] * whole[7];
  level[word / 16 % 4] = 1.0f * whole[8] * whole[9] - level[word / 16 % 4];
  if (n & 1)
    out[thread()] = level[0];
  else
    for (int j = 1; j < 4; j++)
      out[4 * thread() + j] = level[j];
}

// Another cell, one that has changed since it was read, and a sum that is needed again.
// CHECK-LABEL: .entry others(
// LAUNCH: block=64 args=words,out,100
extern "C" __global__ void others(const unsigned *in, unsigned *out, int n) {
  unsigned cell[4] = {in[0], in[1], in[2], in[3]}, total = 0;
  EACH_INPUT {
    unsigned word = in[i * 128 + thread()], j = word % 4, k = word / 4 % 4;
    cell[j] = cell[j ^ 1] + word;
    unsigned old = cell[k];
    cell[j] -= i;
    cell[k] = old ^ word;
    total = total * 3 + (cell[word / 16 % 4] += cell[j]);
  }
  out[thread()] = total + cell[0] + 7 * cell[1] + 49 * cell[2] + 343 * cell[3];
}
