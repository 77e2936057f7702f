; A copy of a callee must neither bypass a link's override nor reach another kernel's slab.
; RUN: split-file %s %t
; RUN: %opt -passes='onchip-promote<place=packed>' -S %t/weak.ll | FileCheck %s --check-prefix=WEAK
; RUN: %opt -passes='onchip-promote<place=shared;max-clones=1>' -S %t/nested.ll \
; RUN:   | FileCheck %s --check-prefix=NESTED --implicit-check-not=onchip_slab

; WEAK-LABEL: define {{.*}} @walk(
; WEAK: call i32 @hook(

; The clones run out before the array's function, which both kernels then still call.
; NESTED-LABEL: define {{.*}} @holder(
; NESTED: alloca [32 x i32]

;--- weak.ll
target triple = "nvptx64-nvidia-cuda"

define weak i32 @hook(i32 %n) {
  %result = call i32 @walk(i32 %n)
  ret i32 %result
}

define internal i32 @walk(i32 %n) {
  %result = call i32 @hook(i32 %n)
  ret i32 %result
}

define ptx_kernel void @kernel(ptr %data, i32 %i) {
  %a = alloca [2 x i32]
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %data, i64 8, i1 false)
  %p = getelementptr inbounds i32, ptr %a, i32 %i
  %x = load i32, ptr %p
  %result = call i32 @walk(i32 %x)
  store i32 %result, ptr %data
  ret void
}

;--- nested.ll
target triple = "nvptx64-nvidia-cuda"

define internal void @holder(ptr %data, i32 %i) noinline {
  %a = alloca [32 x i32]
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %data, i64 128, i1 false)
  %p = getelementptr inbounds i32, ptr %a, i32 %i
  %x = load i32, ptr %p
  store i32 %x, ptr %data
  ret void
}

define ptx_kernel void @outer(ptr %data, i32 %i) {
  call ptx_kernel void @inner(ptr %data, i32 %i)
  ret void
}

define ptx_kernel void @inner(ptr %data, i32 %i) noinline {
  call void @holder(ptr %data, i32 %i)
  ret void
}
