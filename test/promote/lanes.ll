; The back end takes a vector's run-time lane through the stack; selects don't.
; RUN: %opt -passes=onchip-promote -pass-remarks=onchip -S %s -o %t.ll 2>&1 | FileCheck %s
; RUN: %llc %t.ll -o %t.ptx
; RUN: not grep __local_depot %t.ptx
; RUN: %ptxas-verify %t.ptx
; RUN: %stock-opt -O3 %s | %llc | grep __local_depot
; RUN: %compare %s --places auto

target triple = "nvptx64-nvidia-cuda"
target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"

; CHECK-COUNT-2: [vector-lane]
; LAUNCH: block=5 grid=1
define ptx_kernel void @lanes(ptr %in, ptr %out) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %v = load <5 x i32>, ptr %in, align 4
  %lane = trunc i32 %t to i8
  %changed = insertelement <5 x i32> %v, i32 7, i8 %lane
  %mirror = sub i32 4, %t
  %x = extractelement <5 x i32> %changed, i32 %mirror
  %p = getelementptr inbounds i32, ptr %out, i32 %t
  store i32 %x, ptr %p
  ret void
}
