; A pointer loaded from memory is shared where every write that may overlap it stored a shared one.
; RUN: %opt -passes=onchip-shared -S %s | FileCheck %s
; RUN: %opt -passes=onchip-shared -pass-remarks-missed=onchip -disable-output %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=REMARK --implicit-check-not=remark

; REMARK-COUNT-6: remark: {{.*}} this store stays generic: {{.*}} [pointer-from-memory]

target triple = "nvptx64-nvidia-cuda"

@tile = internal addrspace(3) global [64 x i32] undef, align 16
@cursor = internal addrspace(3) global ptr undef, align 8
@exported = addrspace(3) global ptr undef, align 8

declare void @unknown(ptr)

; CHECK-LABEL: @records(
; CHECK: store ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr %near
; CHECK: store i32 1, ptr addrspace(3)
; CHECK: store i32 2, ptr %q
define void @records(ptr %global, i32 %i, i32 %j) {
  %list = alloca [8 x { ptr, ptr }]
  call void @llvm.memset.p0.i64(ptr align 8 %list, i8 0, i64 128, i1 false)
  %near = getelementptr inbounds { ptr, ptr }, ptr %list, i32 %i, i32 0
  %far = getelementptr inbounds { ptr, ptr }, ptr %list, i32 %i, i32 1
  store ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr %near
  store ptr %global, ptr %far
  %near.j = getelementptr inbounds { ptr, ptr }, ptr %list, i32 %j, i32 0
  %p = load ptr, ptr %near.j
  store i32 1, ptr %p
  %any = getelementptr inbounds ptr, ptr %list, i32 %j
  %q = load ptr, ptr %any
  store i32 2, ptr %q
  ret void
}

define void @start() {
  store ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr addrspace(3) @cursor
  store ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr addrspace(3) @exported
  ret void
}

; CHECK-LABEL: @advance(
; CHECK: store i32 1, ptr addrspace(3)
; CHECK: store i32 2, ptr %q
define void @advance() {
  %p = load ptr, ptr addrspace(3) @cursor
  store i32 1, ptr %p
  %next = getelementptr i32, ptr %p, i32 1
  store ptr %next, ptr addrspace(3) @cursor
  %q = load ptr, ptr addrspace(3) @exported
  store i32 2, ptr %q
  ret void
}

; CHECK-LABEL: @escapes(
; CHECK: store i32 1, ptr %p
define void @escapes() {
  %slot = alloca ptr
  store ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr %slot
  call void @unknown(ptr %slot)
  %p = load ptr, ptr %slot
  store i32 1, ptr %p
  ret void
}

; CHECK-LABEL: @half_overwritten(
; CHECK: store i32 1, ptr %p
define void @half_overwritten(i32 %high) {
  %slot = alloca ptr
  store ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr %slot
  %half = getelementptr i8, ptr %slot, i32 4
  store i32 %high, ptr %half
  %p = load ptr, ptr %slot
  store i32 1, ptr %p
  ret void
}

; CHECK-LABEL: @copied_over(
; CHECK: store i32 1, ptr %p
define void @copied_over(ptr addrspace(1) %from, i64 %bytes) {
  %slot = alloca ptr
  store ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr %slot
  call void @llvm.memcpy.p0.p1.i64(ptr %slot, ptr addrspace(1) %from, i64 %bytes, i1 false)
  %p = load ptr, ptr %slot
  store i32 1, ptr %p
  ret void
}

; CHECK-LABEL: @written_through_a_select(
; CHECK: store i32 1, ptr %p
define void @written_through_a_select(ptr %global, i1 %which) {
  %slots = alloca [2 x ptr]
  store ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr %slots
  %second = getelementptr ptr, ptr %slots, i32 1
  %either = select i1 %which, ptr %slots, ptr %second
  store ptr %global, ptr %either
  %p = load ptr, ptr %slots
  store i32 1, ptr %p
  ret void
}
