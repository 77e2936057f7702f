; A run-time index holds only the bytes that it is proven to reach.
; RUN: %opt -passes='onchip-promote<place=packed>' -S %s | FileCheck %s
; RUN: %stock-opt -passes=sroa -S %s | FileCheck %s --check-prefix=STOCK
; RUN: %compare %s

target triple = "nvptx64-nvidia-cuda"
target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"

%state = type { i32, [4 x i8], [8 x i32] }

; The count becomes a value, the bytes are packed, and the words stay.
; STOCK-LABEL: @proven(
; STOCK-NEXT: alloca %state
; CHECK-LABEL: @proven(
; CHECK-NEXT: alloca [32 x i8], align 4
; CHECK-NOT: alloca
; CHECK: add i32 {{.*}}%n
; LAUNCH: block=1
define ptx_kernel void @proven(ptr %in, ptr %out, i32 %n) {
  %s = alloca %state, align 4
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %s, ptr align 4 %in, i64 40, i1 false)
  store i32 %n, ptr %s
  %x = load i32, ptr %in
  %i = and i32 %x, 3
  %byte = getelementptr inbounds %state, ptr %s, i32 0, i32 1, i32 %i
  store i8 7, ptr %byte
  %j = lshr i32 %x, 29
  %word = getelementptr inbounds %state, ptr %s, i32 0, i32 2, i32 %j
  %w = load i32, ptr %word
  %count = load i32, ptr %s
  %sum = add i32 %count, %w
  store i32 %sum, ptr %word
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %out, ptr align 4 %s, i64 40, i1 false)
  ret void
}

; The GEP's type bounds nothing: this index reaches back into the count.
; CHECK-LABEL: @unproven(
; CHECK-NEXT: alloca %state
; LAUNCH: block=1 args=words,out,-2
define ptx_kernel void @unproven(ptr %in, ptr %out, i32 %j) {
  %s = alloca %state, align 4
  store i32 1, ptr %s
  %x = load i32, ptr %in
  %word = getelementptr inbounds %state, ptr %s, i32 0, i32 2, i32 %j
  store i32 %x, ptr %word
  %count = load i32, ptr %s
  store i32 %count, ptr %out
  ret void
}
