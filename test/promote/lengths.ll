; A copy or fill of a run-time length becomes a loop over elements, which frees the array.
; RUN: %opt -passes='onchip-promote<place=registers>' -pass-remarks=onchip -S %s -o %t.ll 2>&1 \
; RUN:   | FileCheck %s
; RUN: not grep alloca %t.ll
; RUN: %llc %t.ll -o - | %ptxas-verify
; RUN: %compare %s

target triple = "nvptx64-nvidia-cuda"
target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"

; Threads move 0 to 3 words, up or down, over themselves.
; CHECK: [element-loop]
; LAUNCH: block=16 grid=1
define ptx_kernel void @move(ptr %in, ptr %out) {
  %a = alloca [6 x i32]
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %in, i64 24, i1 false)
  %bytes = and i32 %t, 12
  %i = and i32 %t, 3
  %from = getelementptr inbounds i32, ptr %a, i32 1
  %to = getelementptr inbounds i32, ptr %a, i32 %i
  call void @llvm.memmove.p0.p0.i32(ptr align 4 %to, ptr align 4 %from, i32 %bytes, i1 false)
  %own = getelementptr inbounds [6 x i32], ptr %out, i32 %t
  call void @llvm.memcpy.p0.p0.i64(ptr %own, ptr %a, i64 24, i1 false)
  ret void
}

; The alloca that follows the fill keeps its fixed size when the entry block is split.
; CHECK: [element-loop]
; LAUNCH: block=9 grid=1 args=words,out,1
define ptx_kernel void @fill(ptr %in, ptr %out, i32 %i) {
  %a = alloca [8 x i8]
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %in, i64 8, i1 false)
  call void @llvm.memset.p0.i32(ptr %a, i8 -86, i32 %t, i1 false)
  %late = alloca [2 x i32]
  call void @llvm.memcpy.p0.p0.i64(ptr %late, ptr %a, i64 8, i1 false)
  %p = getelementptr inbounds i32, ptr %late, i32 %i
  %x = load i32, ptr %p
  %own = getelementptr inbounds i32, ptr %out, i32 %t
  store i32 %x, ptr %own
  ret void
}
