; A call is inlined where that is allowed and frees a hot array, or one that must be in registers.
; RUN: %opt -passes=onchip-promote -S %s | FileCheck %s
; RUN: %compare %s --places auto,registers

target triple = "nvptx64-nvidia-cuda"

; CHECK-NOT: define {{.*}}@inner
define internal void @inner(ptr %a, i32 %i) {
  %slot = urem i32 %i, 4
  %at = getelementptr inbounds i32, ptr %a, i32 %slot
  %old = load i32, ptr %at
  %new = add i32 %old, %i
  store i32 %new, ptr %at
  ret void
}

define internal void @loop(ptr %a, i32 %n) {
entry:
  br label %body
body:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  call void @inner(ptr %a, i32 %i)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %body, label %done
done:
  ret void
}

define void @once(ptr %a, i32 %i) {
  %slot = and i32 %i, 3
  %at = getelementptr inbounds i32, ptr %a, i32 %slot
  store i32 %i, ptr %at
  ret void
}

; CHECK-LABEL: @hot(
; CHECK-NOT: call void @{{loop|inner}}
; LAUNCH: block=1 grid=1
define ptx_kernel void @hot(ptr %in, ptr %out, i32 %n) {
  %a = alloca [4 x i32], align 16
  %start = load <4 x i32>, ptr %in
  store <4 x i32> %start, ptr %a
  call void @loop(ptr %a, i32 %n)
  %end = load <4 x i32>, ptr %a
  store <4 x i32> %end, ptr %out
  ret void
}

; CHECK-LABEL: @cold(
; CHECK: call void @once(
define i32 @cold(i32 %n) {
  %a = alloca [8 x i32]
  call void @once(ptr %a, i32 %n)
  %first = load i32, ptr %a
  ret i32 %first
}

; CHECK-LABEL: @requested(
; CHECK-NOT: {{alloca|call}}
; CHECK: ret i32
define i32 @requested(i32 %n) {
  %a = alloca [4 x i32], !onchip.place !{!"registers"}
  store i32 7, ptr %a
  call void @once(ptr %a, i32 %n)
  %first = load i32, ptr %a
  ret i32 %first
}

; CHECK-LABEL: @forbidden(
; CHECK-NOT: alloca
; CHECK: call {{.*}}@once_onchip
define i32 @forbidden(i32 %n) {
  %a = alloca [4 x i32], !onchip.place !{!"registers"}
  call void @once(ptr %a, i32 %n) noinline
  %first = load i32, ptr %a
  ret i32 %first
}

; CHECK-LABEL: @unoptimised(
; CHECK: call void @once(
define i32 @unoptimised(i32 %n) noinline optnone {
  %a = alloca [4 x i32], !onchip.place !{!"registers"}
  call void @once(ptr %a, i32 %n)
  %first = load i32, ptr %a
  ret i32 %first
}

define void @__clang_ocl_kern_imp_set(ptr %a, i32 %i) noinline {
  call void @once(ptr %a, i32 %i)
  ret void
}

; CHECK-LABEL: @opencl_body(
; CHECK-NOT: {{alloca|call}}
; CHECK: ret i32
define i32 @opencl_body(i32 %n) {
  %a = alloca [4 x i32], !onchip.place !{!"registers"}
  store i32 7, ptr %a
  call void @__clang_ocl_kern_imp_set(ptr %a, i32 %n)
  %first = load i32, ptr %a
  ret i32 %first
}

define void @__clang_ocl_kern_imp_kernel(ptr %out, i32 %i) noinline {
  %a = alloca [4 x i32]
  store i32 7, ptr %a
  %at = getelementptr inbounds i32, ptr %a, i32 %i
  store i32 %i, ptr %at
  %first = load i32, ptr %a
  store i32 %first, ptr %out
  ret void
}

; CHECK-LABEL: void @kernel(
; CHECK-NOT: __clang_ocl_kern_imp
; CHECK: ret void
define ptx_kernel void @kernel(ptr %out, i32 %i) {
  call void @__clang_ocl_kern_imp_kernel(ptr %out, i32 %i)
  ret void
}

define void @scale_all(ptr %a) {
  %old = load <64 x i32>, ptr %a, align 4
  %new = add <64 x i32> %old, %old
  store <64 x i32> %new, ptr %a, align 4
  ret void
}

; Blocks of 1024 threads leave no room for 64 more registers.
; CHECK-LABEL: @would_spill(
; CHECK: call void @scale_all(
define ptx_kernel void @would_spill(ptr %memory) {
  %a = alloca [64 x i32]
  %start = load <64 x i32>, ptr %memory, align 4
  store <64 x i32> %start, ptr %a, align 4
  call void @scale_all(ptr %a)
  %end = load <64 x i32>, ptr %a, align 4
  store <64 x i32> %end, ptr %memory, align 4
  ret void
}
