// A promoted variable stays visible to the debugger, piece by piece.
// RUN: %clang-cuda -O0 -Xclang -disable-O0-optnone -g -emit-llvm -c %s -o - \
// RUN:   | %opt -passes='onchip<place=registers>' -S | FileCheck %s --implicit-check-not=alloca
// RUN: %clang-cuda -O3 -g --cuda-noopt-device-debug %load-plugin \
// RUN:   -mllvm -onchip-options=place=registers -emit-llvm -S %s -o - \
// RUN:   | FileCheck %s --implicit-check-not=alloca

// CHECK-LABEL: @pieces(
// CHECK-DAG: #dbg_value(i32 %{{.*}}, ![[A:[0-9]+]], !DIExpression(DW_OP_LLVM_fragment, 0, 32)
// CHECK-DAG: #dbg_value(i32 %{{.*}}, ![[A]], !DIExpression(DW_OP_LLVM_fragment, 32, 32)
// CHECK-DAG: #dbg_value(i32 %{{.*}}, ![[A]], !DIExpression(DW_OP_LLVM_fragment, 64, 32)
// CHECK-DAG: select i1 {{.*}}, !dbg
extern "C" __global__ void pieces(const unsigned *in, unsigned *out, int i, int j) {
  unsigned three[3] = {in[0], in[1], in[2]};
  three[i] = in[3];
  out[0] = three[j];
}

// Once the pointer leads to the promoted array, it must not go on showing its old value.
// CHECK-LABEL: @retargeted(
// CHECK: #dbg_value(ptr {{%.*}}, ![[P:[0-9]+]], !DIExpression()
// CHECK: #dbg_value(ptr poison, ![[P]], !DIExpression()
extern "C" __global__ void retargeted(unsigned *p, int i, int j) {
  unsigned two[2] = {p[0], p[1]};
  unsigned *out = p;
  p = two;
  p[i] = 7;
  out[0] = p[j];
}

// CHECK: ![[A]] = !DILocalVariable(name: "three"
// CHECK: ![[P]] = !DILocalVariable(name: "p"
