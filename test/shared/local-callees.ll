; A callee that is handed a local object gets a copy for that too, unless it has atomics, which PTX
; lacks for local memory. The object itself keeps the default address space.
; RUN: %opt -passes=onchip-shared -S %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: %llc %t.ll -o %t.ptx
; RUN: FileCheck %s --check-prefix=PTX < %t.ptx
; RUN: %ptxas-verify %t.ptx

; PTX: st.local

target triple = "nvptx64-nvidia-cuda"

define internal void @plain(ptr %p) noinline {
  store i32 1, ptr %p
  ret void
}

define internal void @atomic(ptr %p) noinline {
  %pair = cmpxchg ptr %p, i32 0, i32 1 monotonic monotonic
  ret void
}

; CHECK-LABEL: @f(
; CHECK: %object = alloca i32, align 4{{$}}
; CHECK: call void @plain(ptr addrspace(5)
; CHECK: call void @atomic(ptr %object)
; CHECK: call void @given_a_parameter(ptr %by_value)
define void @f(ptr byval(i32) %by_value) {
  %object = alloca i32
  call void @plain(ptr %object)
  call void @atomic(ptr %object)
  call void @given_a_parameter(ptr %by_value)
  ret void
}

define internal void @given_a_parameter(ptr %p) noinline {
  store i32 2, ptr %p
  ret void
}
