; What is indexed at run time can live in registers behind selects.
; RUN: %opt -passes='onchip-promote<place=registers>' -S %s -o %t.ll
; RUN: FileCheck %s --implicit-check-not=alloca < %t.ll
; RUN: %llc %t.ll -o %t.ptx
; RUN: not grep __local_depot %t.ptx
; RUN: %ptxas-verify %t.ptx
; RUN: %stock-opt -O3 %s | %llc | grep __local_depot
; RUN: %compare %s

target triple = "nvptx64-nvidia-cuda"
target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"

; The index is frozen, so that all its comparisons agree.
; CHECK-LABEL: @write(
; CHECK: %[[I:.*]] = freeze i32 %i
; CHECK-COUNT-3: icmp eq i32 %[[I]],
; LAUNCH: block=1 args=words,out,2
define ptx_kernel void @write(ptr %in, ptr %out, i32 %i) {
  %a = alloca [3 x i32]
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %in, i64 12, i1 false)
  %p = getelementptr inbounds i32, ptr %a, i32 %i
  store i32 7, ptr %p
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %a, i64 12, i1 false)
  ret void
}

; a[a[i]] = i, then a[a[i]]: the store changes the index of the second read.
; CHECK-LABEL: @own_index(
; LAUNCH: block=1 args=0..3,out,1
define ptx_kernel void @own_index(ptr %in, ptr %out, i32 %i) {
  %a = alloca [4 x i32]
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %in, i64 16, i1 false)
  %p = getelementptr inbounds i32, ptr %a, i32 %i
  store i32 %i, ptr %p
  %j = load i32, ptr %p
  %q = getelementptr inbounds i32, ptr %a, i32 %j
  store i32 3, ptr %q
  %k = load i32, ptr %p
  %r = getelementptr inbounds i32, ptr %a, i32 %k
  store i32 9, ptr %r
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %a, i64 16, i1 false)
  ret void
}

; Narrow indices are signed, and cross rows.
; CHECK-LABEL: @negative(
; LAUNCH: block=1 args=words,out,-3,-1
define ptx_kernel void @negative(ptr %in, ptr %out, i32 %column, i32 %row) {
  %a = alloca [3 x [3 x i32]]
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %in, i64 36, i1 false)
  %byte = trunc i32 %column to i8
  %bit = trunc i32 %row to i1
  %last = getelementptr inbounds i8, ptr %a, i64 32
  %p = getelementptr inbounds [3 x i32], ptr %last, i1 %bit, i8 %byte
  %x = load i32, ptr %p
  store i32 %x, ptr %out
  ret void
}

; Without inbounds, 12 × 0x5555555555555556 wraps to 8, which is no multiple of the stride.
; CHECK-LABEL: @wrapping(
; LAUNCH: block=1 args=words,out,0
define ptx_kernel void @wrapping(ptr %in, ptr %out, i32 %zero) {
  %a = alloca [3 x [3 x i32]]
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %in, i64 36, i1 false)
  %wide = sext i32 %zero to i64
  %i = add i64 %wide, 6148914691236517206
  %p = getelementptr [3 x i32], ptr %a, i64 %i
  %x = load i32, ptr %p
  store i32 %x, ptr %out
  ret void
}

; A word at any byte, and a move that overlaps it.
; CHECK-LABEL: @unaligned(
; LAUNCH: block=1 args=words,out,3
define ptx_kernel void @unaligned(ptr %in, ptr %out, i32 %i) {
  %a = alloca [3 x i32]
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %in, i64 12, i1 false)
  %p = getelementptr inbounds i8, ptr %a, i32 %i
  store float 1.5, ptr %p, align 1
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %a, i64 7, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %a, i64 12, i1 false)
  ret void
}

; A pointer that walks, is compared and is subtracted becomes an offset.
; CHECK-LABEL: @walk(
; CHECK-NOT: ptrtoint
; LAUNCH: block=1 args=words,out,5
define ptx_kernel void @walk(ptr %in, ptr %out, i32 %n) {
entry:
  %a = alloca [6 x i32]
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %in, i64 24, i1 false)
  %end = getelementptr inbounds i32, ptr %a, i32 %n
  br label %loop
loop:
  %p = phi ptr [ %a, %entry ], [ %next, %loop ]
  %best = phi ptr [ %end, %entry ], [ %better, %loop ]
  %x = load i32, ptr %p
  %y = load i32, ptr %best
  %less = icmp ult i32 %x, %y
  %better = select i1 %less, ptr %p, ptr %best
  %next = getelementptr inbounds i8, ptr %p, i64 4
  %more = icmp ult ptr %next, %end
  br i1 %more, label %loop, label %exit, !llvm.loop !0
exit:
  %found = ptrtoint ptr %better to i64
  %start = ptrtoint ptr %a to i64
  %distance = sub nuw i64 %found, %start
  store i64 %distance, ptr %out
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}

; Each cell takes the maximum for itself, and the last may be undefined.
; CHECK-LABEL: @update_beside_undefined(
; CHECK-NOT: noundef
; CHECK: ret void
; LAUNCH: block=1 args=0..1,out,0
define ptx_kernel void @update_beside_undefined(ptr %in, ptr %out, i32 %n) {
  %a = alloca [3 x i32]
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %in, i64 8, i1 false)
  %fills = icmp ne i32 %n, 0
  br i1 %fills, label %fill, label %update
fill:
  %last = getelementptr i32, ptr %a, i32 2
  %word = load volatile i32, ptr %in
  store i32 %word, ptr %last
  br label %update
update:
  %i = load i32, ptr %in
  %p = getelementptr inbounds i32, ptr %a, i32 %i
  %old = load i32, ptr %p
  %new = call noundef i32 @llvm.smax.i32(i32 noundef %old, i32 7)
  store i32 %new, ptr %p
  %q = getelementptr inbounds i32, ptr %a, i32 %n
  %result = load i32, ptr %q
  store i32 %result, ptr %out
  ret void
}
