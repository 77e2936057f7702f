; A part whose elements fit 64 bits together is one integer, indexed by shifts.
; RUN: %opt -passes='onchip-promote<place=packed>' -S %s -o %t.ll
; RUN: FileCheck %s --implicit-check-not=alloca --implicit-check-not=select < %t.ll
; RUN: %llc %t.ll -o %t.ptx
; RUN: not grep __local_depot %t.ptx
; RUN: %ptxas-verify %t.ptx
; RUN: %stock-opt -O3 %s | %llc | grep __local_depot
; RUN: %compare %s --places packed

target triple = "nvptx64-nvidia-cuda"
target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"

; The poison that one element gets stays out of the others.
; CHECK-LABEL: @bytes(
; CHECK: shl {{.*}}i64
; CHECK: lshr i64
; LAUNCH: block=1 args=words,out,6,1
define ptx_kernel void @bytes(ptr %in, ptr %out, i32 %i, i32 %j) {
  %a = alloca [8 x i8]
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %in, i64 8, i1 false)
  %six = trunc i32 %i to i8
  %overflow = add nuw i8 %six, 250
  %p = getelementptr inbounds i8, ptr %a, i32 %i
  store i8 %overflow, ptr %p
  %q = getelementptr inbounds i8, ptr %a, i32 %j
  %x = load i8, ptr %q
  store i8 %x, ptr %out
  ret void
}

; Sixteen words that only ever hold four bits.
; CHECK-LABEL: @narrow_values(
; CHECK: lshr i64
; LAUNCH: block=1 args=words,out,15,15
define ptx_kernel void @narrow_values(ptr %in, ptr %out, i32 %i, i32 %j) {
  %a = alloca [16 x i32]
  call void @llvm.memset.p0.i64(ptr %a, i8 0, i64 64, i1 false)
  %word = load i32, ptr %in
  %nibble = lshr i32 %word, 28
  %p = getelementptr inbounds i32, ptr %a, i32 %i
  store i32 %nibble, ptr %p
  %q = getelementptr inbounds i32, ptr %a, i32 %j
  %x = load i32, ptr %q
  store i32 %x, ptr %out
  ret void
}

; An aggregate load takes such an element apart.
; CHECK-LABEL: @read_in_pieces(
; LAUNCH: block=1 args=words,out,2,2
define ptx_kernel void @read_in_pieces(ptr %in, ptr %out, i32 %i, i32 %j) {
  %a = alloca [4 x i32]
  call void @llvm.memset.p0.i64(ptr %a, i8 0, i64 16, i1 false)
  %short = load i16, ptr %in
  %value = zext i16 %short to i32
  %p = getelementptr inbounds i32, ptr %a, i32 %i
  store i32 %value, ptr %p
  %q = getelementptr inbounds i32, ptr %a, i32 %j
  %pieces = load { i8, i8, i16 }, ptr %q, align 4
  store { i8, i8, i16 } %pieces, ptr %out
  ret void
}

; So does a copy to an object whose registers are narrower.
; CHECK-LABEL: @copied_in_pieces(
; LAUNCH: block=1 args=words,out,1,5
define ptx_kernel void @copied_in_pieces(ptr %in, ptr %out, i32 %i, i32 %j) {
  %a = alloca [4 x i32]
  %b = alloca [16 x i8], align 4
  call void @llvm.memset.p0.i64(ptr %a, i8 0, i64 16, i1 false)
  %short = load i16, ptr %in
  %value = zext i16 %short to i32
  %p = getelementptr inbounds i32, ptr %a, i32 %i
  store i32 %value, ptr %p
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %a, i64 16, i1 false)
  %two = and i32 %j, 1
  %b4 = getelementptr inbounds i8, ptr %b, i32 4
  %q = getelementptr inbounds i8, ptr %b4, i32 %two
  %x = load i8, ptr %q
  store i8 %x, ptr %out
  ret void
}
