; A module for another target stays byte for byte as it was.
; RUN: %stock-opt %s -o %t.before.bc
; RUN: %opt -passes='onchip<place=registers>' %s -o %t.after.bc
; RUN: cmp %t.before.bc %t.after.bc
; RUN: %stock-opt -O3 %s -o %t.before.bc
; RUN: %opt -O3 %s -o %t.after.bc
; RUN: cmp %t.before.bc %t.after.bc

target triple = "x86_64-unknown-linux-gnu"

@marked = global [4 x i32] zeroinitializer, section ".shared"
@request = private constant [17 x i8] c"onchip.registers\00", section "llvm.metadata"

define i32 @f(i32 %i, i32 %j) {
  %scalar = alloca i32
  %a = alloca [4 x i32]
  call void @llvm.var.annotation.p0.p0(ptr %a, ptr @request, ptr @request, i32 1, ptr null)
  store i32 %i, ptr %scalar
  %x = load i32, ptr @marked
  %p = getelementptr inbounds i32, ptr %a, i32 %i
  store i32 %x, ptr %p
  %q = getelementptr inbounds i32, ptr %a, i32 %j
  %y = load i32, ptr %q
  ret i32 %y
}
