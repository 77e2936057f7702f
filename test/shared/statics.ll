; A shared static is reached through addrspace(3) pointers all the way, and a cast remains only
; where the generic value is observed.
; RUN: %opt -passes=onchip-shared -S %s -o %t.ll
; RUN: FileCheck %s --implicit-check-not=addrspacecast < %t.ll
; RUN: %llc %t.ll -o - | %ptxas-verify
; A second run changes nothing.
; RUN: %opt -passes=onchip-shared,onchip-shared -S %s | diff %t.ll -

target triple = "nvptx64-nvidia-cuda"

@tile = internal addrspace(3) global [64 x i32] undef, align 16
@other = internal addrspace(3) global [64 x i32] undef, align 16
@pool = external addrspace(3) global [0 x i32], align 16

; CHECK-LABEL: @constant_expressions(
; CHECK: load i32, ptr addrspace(3) getelementptr inbounds (i8, ptr addrspace(3) @tile, i64 8)
; CHECK: store volatile i32 %x, ptr addrspace(3) @pool
define void @constant_expressions() {
  %x = load i32, ptr getelementptr inbounds (i8, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i64 8)
  store volatile i32 %x, ptr addrspacecast (ptr addrspace(3) @pool to ptr)
  ret void
}

; CHECK-LABEL: @walk(
; CHECK: %first = select i1 %which, ptr addrspace(3) @tile, ptr addrspace(3) @other
; CHECK: %at = phi ptr addrspace(3) [ %first, %entry ], [ %next, %loop ]
; CHECK: store i32 0, ptr addrspace(3) %at
; CHECK: icmp ult ptr addrspace(3) %next, %end
define void @walk(i1 %which, i32 %count) {
entry:
  %first = select i1 %which, ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr addrspacecast (ptr addrspace(3) @other to ptr)
  %end = getelementptr inbounds i32, ptr %first, i32 %count
  br label %loop
loop:
  %at = phi ptr [ %first, %entry ], [ %next, %loop ]
  store i32 0, ptr %at
  %next = getelementptr inbounds i32, ptr %at, i32 1
  %more = icmp ult ptr %next, %end
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; An OpenCL `local` parameter, under atomics and copies.
; CHECK-LABEL: @atomics_and_copies(
; CHECK: atomicrmw add ptr addrspace(3) %local
; CHECK: cmpxchg ptr addrspace(3) %local
; CHECK: @llvm.memset.p3.i64(ptr addrspace(3) align 4 %local,
; CHECK: @llvm.memcpy.p0.p3.i64(ptr %out, ptr addrspace(3) %local,
; CHECK: @llvm.memmove.p3.p3.i64(ptr addrspace(3) @tile, ptr addrspace(3) %local,
define void @atomics_and_copies(ptr addrspace(3) %local, ptr %out) {
  %p = addrspacecast ptr addrspace(3) %local to ptr
  %old = atomicrmw add ptr %p, i32 1 monotonic
  %pair = cmpxchg ptr %p, i32 0, i32 1 monotonic monotonic
  call void @llvm.memset.p0.i64(ptr nonnull align 4 %p, i8 0, i64 16, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %p, i64 16, i1 false)
  call void @llvm.memmove.p0.p0.i64(ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr %p, i64 16, i1 false)
  ret void
}

; What __cvta_generic_to_shared does.
; CHECK-LABEL: @round_trip(
; CHECK: ptrtoint ptr addrspace(3) %at to i64
define i64 @round_trip(i32 %i) {
  %base = addrspacecast ptr addrspace(3) @tile to ptr
  %at = getelementptr inbounds i32, ptr %base, i32 %i
  %back = addrspacecast ptr %at to ptr addrspace(3)
  %offset = ptrtoint ptr addrspace(3) %back to i64
  ret i64 %offset
}

; CHECK-LABEL: @distance(
; CHECK: ptrtoint ptr addrspace(3) %at to i64
; CHECK: sub i64 {{.*}}, ptrtoint (ptr addrspace(3) @tile to i64)
define i64 @distance(i32 %i) {
  %at = getelementptr inbounds i32, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i32 %i
  %address = ptrtoint ptr %at to i64
  %bytes = sub i64 %address, ptrtoint (ptr addrspacecast (ptr addrspace(3) @tile to ptr) to i64)
  ret i64 %bytes
}

; CHECK-LABEL: @space_queries(
; CHECK-NEXT: xor i1 true, false
define i1 @space_queries(ptr addrspace(3) %local) {
  %p = addrspacecast ptr addrspace(3) %local to ptr
  %shared = call i1 @llvm.nvvm.isspacep.shared(ptr %p)
  %global = call i1 @llvm.nvvm.isspacep.global(ptr %p)
  %one = xor i1 %shared, %global
  ret i1 %one
}

; The address changes, the stored value doesn't, and one cast serves every observer.
; CHECK-LABEL: @observed(
; CHECK: [[GENERIC:%.*]] = addrspacecast ptr addrspace(3) %at to ptr
; CHECK: store ptr [[GENERIC]], ptr addrspace(3) %at
; CHECK: store ptr [[GENERIC]], ptr %out
; CHECK: ptrtoint ptr [[GENERIC]] to i64
define i64 @observed(ptr %out, i32 %i) {
  %at = getelementptr inbounds i64, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i32 %i
  store ptr %at, ptr %at
  store ptr %at, ptr %out
  %address = ptrtoint ptr %at to i64
  ret i64 %address
}

; CHECK-LABEL: @repeated_casts(
; CHECK-NEXT: entry:
; CHECK-NEXT: %one = addrspacecast ptr addrspace(3) %local to ptr
; CHECK-COUNT-2: ptr %one
define ptr @repeated_casts(ptr addrspace(3) %local, ptr %out, i1 %which) {
entry:
  br i1 %which, label %keep, label %exit
keep:
  %one = addrspacecast ptr addrspace(3) %local to ptr
  store ptr %one, ptr %out
  br label %exit
exit:
  %two = addrspacecast ptr addrspace(3) %local to ptr
  ret ptr %two
}

; Shared offset 0 is an address, so the test for null stays generic.
; CHECK-LABEL: @nullable(
; CHECK: [[NULL:%.*]] = freeze ptr null
; CHECK: %p = select i1 %which, ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr [[NULL]]
; CHECK: [[SHARED:%.*]] = addrspacecast ptr %p to ptr addrspace(3)
; CHECK: icmp eq ptr %p, null
; CHECK: %at = getelementptr i32, ptr addrspace(3) [[SHARED]]
; CHECK: store i32 1, ptr addrspace(3) %at
define void @nullable(i1 %which, i32 %i) {
entry:
  %p = select i1 %which, ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr null
  %absent = icmp eq ptr %p, null
  br i1 %absent, label %exit, label %present
present:
  %at = getelementptr i32, ptr %p, i32 %i
  store i32 1, ptr %at
  br label %exit
exit:
  ret void
}

; CHECK-LABEL: @unreachable_cycle(
; CHECK: %p = phi ptr addrspace(3) [ @tile, %entry ]
; CHECK: store i32 1, ptr addrspace(3) %p
; CHECK: addrspacecast ptr %self
define void @unreachable_cycle() {
entry:
  br label %exit
exit:
  %p = phi ptr [ addrspacecast (ptr addrspace(3) @tile to ptr), %entry ], [ %self, %dead ]
  store i32 1, ptr %p
  ret void
dead:
  %self = getelementptr i8, ptr %self, i32 4
  br label %exit
}

; CHECK-LABEL: @local_stays_generic(
; CHECK: %slot = alloca i32, align 4{{$}}
; CHECK: store i32 %x, ptr %slot
define void @local_stays_generic() {
  %slot = alloca i32
  %x = load i32, ptr addrspacecast (ptr addrspace(3) @tile to ptr)
  store i32 %x, ptr %slot
  ret void
}

; CHECK-LABEL: @not_to_be_optimised(
; CHECK: store i32 0, ptr addrspacecast
define void @not_to_be_optimised() noinline optnone {
  store i32 0, ptr addrspacecast (ptr addrspace(3) @tile to ptr)
  ret void
}
