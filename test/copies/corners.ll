; Uses that one step leaves in a shape that the next could get wrong.
; RUN: %compare %s
; RUN: %opt -passes=onchip-promote -S %s | FileCheck %s --implicit-check-not='addrspace(5)'

target triple = "nvptx64-nvidia-cuda"

@plain = private constant [4 x i32] [i32 1234567, i32 -7, i32 99999999, i32 3], align 16
@bank = internal addrspace(4) constant [4 x i32] [i32 1234567, i32 -7, i32 99999999, i32 3]
@other_bank = internal addrspace(4) constant [4 x i32] [i32 5, i32 7654321, i32 -88888888, i32 1]

; LLVM itself replaces the copy by its source, once the comparison is gone.
; CHECK-LABEL: @branches_to_a_table(
; CHECK-NOT: alloca
; LAUNCH: block=32 grid=1
define ptx_kernel void @branches_to_a_table(ptr %in, ptr %out, i32 %n) {
  %copy = alloca [4 x i32]
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %copy, ptr align 4 @plain, i64 16, i1 false)
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %own = icmp ult i32 %t, 16
  %either = select i1 %own, ptr %copy, ptr %in
  %is_out = icmp eq ptr %either, %out
  %slot = and i32 %t, 3
  %from = getelementptr inbounds i32, ptr %either, i32 %slot
  %value = load i32, ptr %from
  %result = select i1 %is_out, i32 0, i32 %value
  %to = getelementptr inbounds i32, ptr %out, i32 %t
  store i32 %result, ptr %to
  ret void
}

; Splitting either object erases the comparison that both have.
; CHECK-LABEL: @shared_comparison(
; CHECK-NOT: alloca
; LAUNCH: block=32 grid=1
define ptx_kernel void @shared_comparison(ptr %in, ptr %out, i32 %n) {
  %a = alloca i32
  %b = alloca i32
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  store i32 %t, ptr %a
  store i32 %n, ptr %b
  %low = icmp ult i32 %t, 16
  %odd = trunc i32 %t to i1
  %p = select i1 %low, ptr %a, ptr %in
  %q = select i1 %odd, ptr %b, ptr %in
  %same = icmp eq ptr %p, %q
  %x = load i32, ptr %p
  %y = load i32, ptr %q
  %sum = add i32 %x, %y
  %result = select i1 %same, i32 0, i32 %sum
  %to = getelementptr inbounds i32, ptr %out, i32 %t
  store i32 %result, ptr %to
  ret void
}

; With no `align`, a parameter is as aligned as its type.
; CHECK-LABEL: @unstated_alignment(
; CHECK: %kept = alloca [8 x i64], align 8
define ptx_kernel void @unstated_alignment(ptr %in, ptr %out, i32 %n, ptr byval([8 x i64]) %kept) {
  store volatile i64 1, ptr %kept
  %value = load i64, ptr %kept
  store i64 %value, ptr %out
  ret void
}

; The source of `row` is a load from `rows`, which is replaced in the same round.
; CHECK-LABEL: @source_from_a_table(
; LAUNCH: block=32 grid=1
define ptx_kernel void @source_from_a_table(ptr %in, ptr %out, i32 %n) {
  %rows = alloca [4 x ptr addrspace(4)], align 8
  %row = alloca [4 x i32]
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  store [4 x ptr addrspace(4)] zeroinitializer, ptr %rows
  %low = icmp ult i32 %t, 16
  %chosen = select i1 %low, ptr addrspace(4) @bank, ptr addrspace(4) @other_bank
  store ptr addrspace(4) %chosen, ptr %rows
  %which = lshr i32 %n, 30
  %at = getelementptr inbounds ptr addrspace(4), ptr %rows, i32 %which
  %source = load ptr addrspace(4), ptr %at
  call void @llvm.memcpy.p0.p4.i64(ptr align 4 %row, ptr addrspace(4) align 4 %source, i64 16, i1 false)
  %slot = and i32 %t, 3
  %from = getelementptr inbounds i32, ptr %row, i32 %slot
  %value = load i32, ptr %from
  %to = getelementptr inbounds i32, ptr %out, i32 %t
  store i32 %value, ptr %to
  ret void
}
