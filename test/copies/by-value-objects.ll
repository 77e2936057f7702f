; A by-value parameter gets an alloca, and so a place, only where the back end would copy it.
; RUN: %opt -passes='onchip-promote<place=registers>' -pass-remarks=onchip -S %s 2> %t | FileCheck %s
; RUN: FileCheck %s --check-prefix=REMARK --implicit-check-not="'untouched'" < %t
; RUN: %opt -passes='onchip-promote<place=registers>' %s | %llc | FileCheck %s --check-prefix=PTX \
; RUN:   --implicit-check-not=.local
; RUN: %llc %s -o - | FileCheck %s --check-prefix=STOCK
; RUN: %compare %s

target triple = "nvptx64-nvidia-cuda"

; STOCK: __local_depot
; PTX: .entry written(

; CHECK-LABEL: @written(
; CHECK-NOT: alloca
; CHECK: select
; REMARK-DAG: 'in_kernel' (24 bytes) is in registers
; LAUNCH: block=1 grid=1
define ptx_kernel void @written(ptr %in, ptr %out, i32 %n, ptr byval([6 x i32]) align 4 %in_kernel) {
  %word = load i32, ptr %in
  %slot = urem i32 %word, 6
  %at = getelementptr inbounds i32, ptr %in_kernel, i32 %slot
  store i32 %n, ptr %at
  %all = load [6 x i32], ptr %in_kernel
  store [6 x i32] %all, ptr %out
  ret void
}

; CHECK-LABEL: define i32 @device_function(ptr byval([6 x i32]) align 4 %{{.*}}, i32 %i)
; CHECK-NOT: store
; CHECK: ret i32
; REMARK-DAG: 'in_function' (24 bytes) is in registers
define i32 @device_function(ptr byval([6 x i32]) align 4 %in_function, i32 %i) {
  %at = getelementptr inbounds i32, ptr %in_function, i32 %i
  store i32 %i, ptr %at
  %first = load i32, ptr %in_function
  ret i32 %first
}

; CHECK-LABEL: @only_read(
; CHECK-NEXT: %at = getelementptr inbounds i32, ptr %untouched, i32 %i
; CHECK-NEXT: %value = load i32, ptr %at
define ptx_kernel void @only_read(ptr byval([6 x i32]) align 4 %untouched, ptr %out, i32 %i) {
  %at = getelementptr inbounds i32, ptr %untouched, i32 %i
  %value = load i32, ptr %at
  store i32 %value, ptr %out
  ret void
}
