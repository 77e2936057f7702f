; Callees are specialised by the spaces of their pointer arguments and results.
; RUN: %opt -passes=onchip-shared -S %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: FileCheck %s --check-prefix=DEFINED < %t.ll
; RUN: %llc %t.ll -o - | %ptxas-verify
; RUN: %opt -passes=onchip-shared,onchip-shared -S %s | diff %t.ll -
; RUN: %opt -passes=onchip-shared -pass-remarks-missed=onchip -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=REFUSED --implicit-check-not=clone-limit
; RUN: %opt -passes='onchip-shared<max-clones=1>' -pass-remarks-missed=onchip -S %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=LIMITED

target triple = "nvptx64-nvidia-cuda"

@tile = internal addrspace(3) global [64 x i32] undef, align 16
@own = internal addrspace(3) global i32 undef
@table = global ptr @pointed_at

define internal void @leaf(ptr nonnull %p) noinline {
  store i32 1, ptr %p
  store i32 2, ptr addrspace(3) @own
  ret void
}

define internal ptr @middle(ptr returned %p) noinline {
  call void @leaf(ptr nonnull %p)
  ret ptr %p
}

define internal ptr @recursive(ptr %p, i32 %n) noinline {
entry:
  %done = icmp eq i32 %n, 0
  br i1 %done, label %base, label %step
base:
  ret ptr %p
step:
  %next = getelementptr i32, ptr %p, i32 1
  %less = sub i32 %n, 1
  %end = call ptr @recursive(ptr %next, i32 %less)
  ret ptr %end
}

define void @exported(ptr %p) noinline {
  store i32 3, ptr %p
  ret void
}

define internal void @pointed_at(ptr %p) noinline {
  store i32 4, ptr %p
  ret void
}

define internal { i32, ptr } @span(ptr %p) noinline {
  %pair = insertvalue { i32, ptr } { i32 8, ptr poison }, ptr %p, 1
  ret { i32, ptr } %pair
}

define internal void @only_keeps(ptr %p) noinline {
  store ptr %p, ptr @table
  ret void
}

define weak void @replaceable(ptr %p) noinline {
  store i32 5, ptr %p
  ret void
}

define internal void @unoptimised(ptr %p) noinline optnone {
  store i32 6, ptr %p
  ret void
}

define internal void @optional(ptr %p) noinline {
  store i32 7, ptr %p
  ret void
}

; CHECK-LABEL: @k(
define ptx_kernel void @k(ptr %out, i32 %n, i1 %which) {
  %s = addrspacecast ptr addrspace(3) @tile to ptr
; CHECK: %same = call ptr addrspace(3) @middle(ptr addrspace(3) @tile)
; CHECK: %end = call ptr addrspace(3) @recursive(ptr addrspace(3) %same, i32 %n)
; CHECK: store i32 0, ptr addrspace(3) %end
  %same = call ptr @middle(ptr %s)
  %end = call ptr @recursive(ptr %same, i32 %n)
  store i32 0, ptr %end
; CHECK: call void @leaf(ptr addrspace(1) %
  call void @leaf(ptr %out)
; CHECK: call void @exported.shared(ptr addrspace(3) @tile)
; CHECK: call void @pointed_at.shared(ptr addrspace(3) @tile)
  call void @exported(ptr %s)
  call void @pointed_at(ptr %s)
; CHECK: call { i32, ptr } @span(ptr addrspace(3) @tile)
; CHECK: store i32 0, ptr addrspace(3) %
  %pair = call { i32, ptr } @span(ptr %s)
  %member = extractvalue { i32, ptr } %pair, 1
  store i32 0, ptr %member
; CHECK: call void @only_keeps(ptr addrspacecast
; CHECK: call void @replaceable(ptr addrspacecast
; CHECK: call void @unoptimised(ptr addrspacecast
; CHECK: call void @optional(ptr %maybe)
  call void @only_keeps(ptr %s)
  call void @replaceable(ptr %s)
  call void @unoptimised(ptr %s)
  %maybe = select i1 %which, ptr %s, ptr null
  call void @optional(ptr %maybe)
  call void @by_value(ptr byval([4 x i32]) %s)
  ret void
}

declare void @by_value(ptr byval([4 x i32]))

; DEFINED-NOT: @own.
; DEFINED: define void @exported(ptr %p)
; DEFINED: define internal void @pointed_at(ptr %p)
; DEFINED: define internal ptr addrspace(3) @middle(ptr addrspace(3) %p) #[[NOINLINE:[0-9]+]]
; DEFINED-NEXT: call void @leaf.shared(ptr addrspace(3) %p)
; DEFINED-NEXT: ret ptr addrspace(3) %p
; DEFINED: define internal ptr addrspace(3) @recursive(
; DEFINED: call ptr addrspace(3) @recursive(ptr addrspace(3) %next
; DEFINED: define internal void @leaf.shared(ptr addrspace(3) %p)
; DEFINED-NEXT: store i32 1, ptr addrspace(3) %p
; DEFINED-NEXT: store i32 2, ptr addrspace(3) @own
; DEFINED: attributes #[[NOINLINE]] = { noinline }

; REFUSED-COUNT-2: this shared argument stays generic: {{.*}} [fixed-callee]
; REFUSED: this shared argument stays generic: {{.*}} [nullable-argument]
; REFUSED: this shared argument stays generic: {{.*}} [by-value-copy]

; LIMITED: [clone-limit]
; LIMITED: define internal ptr @recursive(ptr %p
; LIMITED: define internal ptr addrspace(3) @middle(
; LIMITED-NOT: define

!nvvm.annotations = !{!0}
!0 = !{ptr @k, !"kernel", i32 1}
