; Objects with constant offsets become SSA values, with no SROA before the pass.
; RUN: %opt -passes=onchip-promote -S %s -o %t.ll
; RUN: FileCheck %s --implicit-check-not=alloca --implicit-check-not='call void @llvm.' < %t.ll
; RUN: %llc %t.ll -o %t.ptx
; RUN: not grep __local_depot %t.ptx
; RUN: %ptxas-verify %t.ptx
; RUN: %compare %s --places auto --passes onchip-promote

target triple = "nvptx64-nvidia-cuda"
target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"

%record = type { i8, i32, [2 x [2 x i16]], <2 x float> }

; CHECK-LABEL: @scalar(
; CHECK-NEXT: %x = load i32, ptr %in
; CHECK-NEXT: store i32 %x, ptr %out
; LAUNCH: block=1
define ptx_kernel void @scalar(ptr %in, ptr %out) {
  %a = alloca i32
  %x = load i32, ptr %in
  store i32 %x, ptr %a
  %y = load i32, ptr %a
  store i32 %y, ptr %out
  ret void
}

; CHECK-LABEL: @nested(
; CHECK: store i16 %x, ptr %out
; LAUNCH: block=1
define ptx_kernel void @nested(ptr %in, ptr %out) {
  %a = alloca %record
  call void @llvm.lifetime.start.p0(i64 24, ptr %a)
  %x = load i16, ptr %in
  %typed = getelementptr inbounds %record, ptr %a, i32 0, i32 2, i32 1, i32 0
  store i16 %x, ptr %typed
  %end = getelementptr inbounds i8, ptr %a, i64 24
  %by.bytes = getelementptr inbounds i8, ptr %end, i64 -12
  %y = load i16, ptr %by.bytes
  store i16 %y, ptr %out
  call void @llvm.lifetime.end.p0(i64 24, ptr %a)
  ret void
}

; CHECK-LABEL: @aggregate(
; CHECK: extractvalue %record
; CHECK: bitcast float
; LAUNCH: block=1
define ptx_kernel void @aggregate(ptr %in, ptr %out) {
  %a = alloca %record
  %whole = load %record, ptr %in
  store %record %whole, ptr %a
  %tail = getelementptr inbounds i8, ptr %a, i64 12
  %pair = load { i16, i32 }, ptr %tail
  %lane = extractvalue { i16, i32 } %pair, 1
  store i32 %lane, ptr %out
  ret void
}

; CHECK-LABEL: @fill_copy_and_move(
; LAUNCH: block=1
define ptx_kernel void @fill_copy_and_move(ptr %in, ptr %out) {
  %a = alloca [6 x i32]
  %byte = load i8, ptr %in
  call void @llvm.memset.p0.i64(ptr %a, i8 %byte, i64 24, i1 false)
  %a3 = getelementptr inbounds i8, ptr %a, i64 3
  call void @llvm.memcpy.p0.p0.i64(ptr %a3, ptr %in, i64 13, i1 false)
  %a5 = getelementptr inbounds i8, ptr %a, i64 5
  call void @llvm.memmove.p0.p0.i64(ptr %a5, ptr %a, i64 17, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %a, i64 24, i1 false)
  ret void
}

; Poison in one byte must not spread to the bytes that are read along with it.
; CHECK-LABEL: @poison_neighbour(
; CHECK: freeze i16 %maybe
; LAUNCH: block=1
define ptx_kernel void @poison_neighbour(ptr %in, ptr %out) {
  %a = alloca [2 x i16], align 4
  %b = alloca [2 x i16], align 4
  %x = load i16, ptr %in
  %big = or i16 %x, -32768
  %maybe = add nuw i16 %big, %big
  store i16 %x, ptr %a
  %a1 = getelementptr inbounds i16, ptr %a, i64 1
  store i16 %maybe, ptr %a1
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %a, i64 4, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %b, i64 4, i1 false)
  %y = load i16, ptr %a
  store i16 %y, ptr %out
  ret void
}

; A pointer that is only copied stays a pointer, and its object is promoted in turn.
; CHECK-LABEL: @held_pointer(
; CHECK-NEXT: %x = load i32, ptr %in
; CHECK-NEXT: store i32 %x, ptr %out
; LAUNCH: block=1
define ptx_kernel void @held_pointer(ptr %in, ptr %out) {
  %a = alloca [2 x i32]
  %view = alloca { ptr, i1 }
  %copy = alloca { ptr, i1 }
  %x = load i32, ptr %in
  store i32 %x, ptr %a
  store ptr %a, ptr %view
  call void @llvm.memcpy.p0.p0.i64(ptr %copy, ptr %view, i64 16, i1 false)
  %p = load ptr, ptr %copy
  %y = load i32, ptr %p
  store i32 %y, ptr %out
  ret void
}

; An access of no bytes holds nothing, whatever its index.
; CHECK-LABEL: @empty_copy(
; LAUNCH: block=1 args=words,out,0..3
define ptx_kernel void @empty_copy(ptr %in, ptr %out, i32 %i) {
  %a = alloca [4 x i32]
  store i32 %i, ptr %a
  %p = getelementptr inbounds i32, ptr %a, i32 %i
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %in, i64 0, i1 false)
  %y = load i32, ptr %a
  store i32 %y, ptr %out
  ret void
}

; Code that never runs may leave the object, or use itself.
; CHECK-LABEL: @dead_code(
; LAUNCH: block=1
define ptx_kernel void @dead_code(ptr %in, ptr %out, i32 %n) {
entry:
  %a = alloca [2 x i32]
  store i32 %n, ptr %a
  %never = icmp slt i32 %n, 0
  br i1 %never, label %stray, label %exit
stray:
  %far = getelementptr i32, ptr %a, i64 9
  store i32 1, ptr %far
  br label %exit
unreached:
  %self = getelementptr i32, ptr %self, i64 1
  store ptr %a, ptr %self
  br label %unreached
exit:
  %y = load i32, ptr %a
  store i32 %y, ptr %out
  ret void
}

declare void @llvm.lifetime.start.p0(i64, ptr)
declare void @llvm.lifetime.end.p0(i64, ptr)
