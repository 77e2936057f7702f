; What a callee may take for granted of its argument must hold in its clone too.
; RUN: %compare %s
; RUN: %opt -passes=onchip-promote -pass-remarks=onchip -S %s 2> %t | FileCheck %s
; RUN: FileCheck %s --check-prefix=REMARK < %t

target triple = "nvptx64-nvidia-cuda"

define internal i32 @second(ptr noundef %p) noinline {
  %at = getelementptr inbounds i32, ptr %p, i64 1
  %value = load i32, ptr %at
  ret i32 %value
}

define internal i32 @counts_from_one(ptr %p) noinline {
  %before = getelementptr inbounds i32, ptr %p, i64 -1
  %value = call i32 @second(ptr noundef %before)
  ret i32 %value
}

; LAUNCH: block=1 grid=1
define ptx_kernel void @steps_back(ptr %in, ptr %out, i32 %n) {
  %a = alloca [2 x i32]
  %last = getelementptr inbounds i32, ptr %a, i64 1
  store i32 %n, ptr %last
  %value = call i32 @counts_from_one(ptr %last)
  store i32 %value, ptr %out
  ret void
}

; The address of `%far` is beyond the analysis, which then sees none of the object's calls.
define internal i32 @overwrites(ptr byval([64 x i32]) align 4 %copy, ptr %original, i32 %i) noinline {
  %to = getelementptr inbounds i32, ptr %original, i32 %i
  store i32 0, ptr %to
  %from = getelementptr inbounds i32, ptr %copy, i32 %i
  %value = load i32, ptr %from
  ret i32 %value
}

; LAUNCH: block=1 grid=1
define ptx_kernel void @unanalysed(ptr %in, ptr %out, i32 %n) {
  %a = alloca [64 x i32]
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %in, i64 256, i1 false)
  %far = getelementptr i8, ptr %a, i64 4294967296
  %i = lshr i32 %n, 4
  %value = call i32 @overwrites(ptr byval([64 x i32]) align 4 %a, ptr %a, i32 %i)
  store i32 %value, ptr %out
  ret void
}

define internal i32 @may_write(ptr %p, i1 %writes) noinline {
  br i1 %writes, label %write, label %read
write:
  store i32 0, ptr %p
  br label %read
read:
  %value = load i32, ptr %p
  ret i32 %value
}

; Nothing may be stored back to a grid constant, not even the value that it has.
; CHECK-LABEL: @grid_constant(
; CHECK-NOT: store {{.*}} ptr %settings
; CHECK: ret void
define ptx_kernel void @grid_constant(ptr %in, ptr %out, i32 %n,
                                      ptr byval([2 x i32]) align 4 "nvvm.grid_constant" %settings) {
  %never = icmp eq i32 %n, 0
  %value = call i32 @may_write(ptr %settings, i1 %never)
  store i32 %value, ptr %out
  ret void
}

define internal void @_Z4fillPii(ptr %a, i32 %n) {
  call void @llvm.memset.p0.i64(ptr %a, i8 1, i64 64, i1 false)
  %at = getelementptr inbounds i32, ptr %a, i32 %n
  store i32 %n, ptr %at
  ret void
}

; REMARK: 'fill(int*, int)' is inlined
define i32 @names_its_callee(i32 %n) {
  %a = alloca [16 x i32]
  call void @_Z4fillPii(ptr %a, i32 %n)
  %first = load i32, ptr %a
  ret i32 %first
}

define internal i32 @declares(ptr %p) noinline {
  call void asm sideeffect ".shared\09.b32 counter;", ""()
  %value = load i32, ptr %p
  ret i32 %value
}

; A clone would have a counter of its own.
; CHECK-LABEL: @keeps_one_variable(
; CHECK: call i32 @declares(
define i32 @keeps_one_variable(i32 %n) {
  %a = alloca i32
  store i32 %n, ptr %a
  %value = call i32 @declares(ptr %a)
  ret i32 %value
}

!nvvm.annotations = !{!0}
!0 = !{ptr @grid_constant, !"grid_constant", !{i32 4}}
