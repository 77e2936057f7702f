; Intrinsics on a shared pointer name its space in the PTX.
; RUN: %opt -passes=onchip-shared %s | %llc -o %t.ptx
; RUN: FileCheck %s --implicit-check-not=cvta.shared < %t.ptx
; RUN: %ptxas-verify %t.ptx
; RUN: %llc %s -o - | FileCheck %s --check-prefix=STOCK

target triple = "nvptx64-nvidia-cuda"

@tile = internal addrspace(3) global [1024 x i32] undef, align 128

; STOCK: atom.cta.add.s32
; CHECK-LABEL: scoped_atomics(
; CHECK: atom.{{.*}}shared.add.u32
; CHECK: atom.{{.*}}shared.add.f32
; CHECK: atom.{{.*}}shared.max.s32
; CHECK: atom.{{.*}}shared.exch.b64
; CHECK: atom.{{.*}}shared.inc.u32
; CHECK: atom.{{.*}}shared.dec.u32
; CHECK: atom.{{.*}}shared.cas.b32
; CHECK: atom.cta.add.s32
define void @scoped_atomics(ptr %unknown, i32 %i, float %x, i64 %wide) {
  %at = getelementptr i64, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i32 %i
  %a = call i32 @llvm.nvvm.atomic.add.gen.i.cta.i32.p0(ptr %at, i32 %i)
  %b = call float @llvm.nvvm.atomic.add.gen.f.cta.f32.p0(ptr %at, float %x)
  %c = call i32 @llvm.nvvm.atomic.max.gen.i.sys.i32.p0(ptr %at, i32 %a)
  %d = call i64 @llvm.nvvm.atomic.exch.gen.i.cta.i64.p0(ptr %at, i64 %wide)
  %e = call i32 @llvm.nvvm.atomic.inc.gen.i.cta.i32.p0(ptr %at, i32 %c)
  %f = call i32 @llvm.nvvm.atomic.dec.gen.i.cta.i32.p0(ptr %at, i32 %e)
  %g = call i32 @llvm.nvvm.atomic.cas.gen.i.cta.i32.p0(ptr %at, i32 %f, i32 %i)
  %h = call i32 @llvm.nvvm.atomic.add.gen.i.cta.i32.p0(ptr %unknown, i32 %g)
  ret void
}

; STOCK: wmma.load.a.sync.aligned.row.m16n16k16.s8
; CHECK-LABEL: matrices(
; CHECK: wmma.load.a.sync.aligned.row.m16n16k16.shared.s8
; CHECK: wmma.store.d.sync.aligned.row.m8n8k32.shared.s32
; CHECK: ldmatrix.sync.aligned.m8n8.x1.shared.b16
define i32 @matrices(i32 %i) {
  %at = getelementptr i32, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i32 %i
  %a = call { i32, i32 } @llvm.nvvm.wmma.m16n16k16.load.a.row.stride.s8.p0(ptr %at, i32 16)
  %low = extractvalue { i32, i32 } %a, 0
  call void @llvm.nvvm.wmma.m8n8k32.store.d.row.stride.s32.p0(ptr %at, i32 %low, i32 %low, i32 8)
  %row = call i32 @llvm.nvvm.ldmatrix.sync.aligned.m8n8.x1.b16.p0(ptr %at)
  ret i32 %row
}

; CHECK-LABEL: global_matrix(
; CHECK: wmma.store.d.sync.aligned.row.m8n8k32.global.s32
define void @global_matrix(ptr addrspace(1) %out) {
  %at = addrspacecast ptr addrspace(1) %out to ptr
  call void @llvm.nvvm.wmma.m8n8k32.store.d.row.stride.s32.p0(ptr %at, i32 0, i32 0, i32 8)
  ret void
}

; CHECK-LABEL: asynchronous(
; CHECK: mbarrier.init.shared.b64
; CHECK: cp.async.ca.shared.global
; CHECK: cp.async.mbarrier.arrive.noinc.shared.b64
; CHECK: mbarrier.arrive.shared.b64
; CHECK: mbarrier.test_wait.shared.b64
define i1 @asynchronous(ptr addrspace(1) %from, i32 %i) {
  %barrier = addrspacecast ptr addrspace(3) @tile to ptr
  call void @llvm.nvvm.mbarrier.init(ptr %barrier, i32 32)
  %at = getelementptr i32, ptr %barrier, i32 %i
  %to = addrspacecast ptr %at to ptr addrspace(3)
  call void @llvm.nvvm.cp.async.ca.shared.global.4(ptr addrspace(3) %to, ptr addrspace(1) %from)
  call void @llvm.nvvm.cp.async.mbarrier.arrive.noinc(ptr %barrier)
  %state = call i64 @llvm.nvvm.mbarrier.arrive(ptr %barrier)
  %done = call i1 @llvm.nvvm.mbarrier.test.wait(ptr %barrier, i64 %state)
  ret i1 %done
}
