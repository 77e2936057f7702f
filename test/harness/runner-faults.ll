; The runner reports each kind of fault that a wrong transformation can cause.
; RUN: split-file %s %t
; RUN: not %run %t/faults.ll < %t/launches | FileCheck %s
; RUN: echo k | not %run %t/before.ll %t/overlap.ll %t/before.ll %t/junk.ll %t/large.ll \
; RUN:   | FileCheck %s --check-prefix=DIFFER --implicit-check-not=before.ll

;--- launches
past_the_end
misaligned
generic_as_shared
global_round_trip
poison_branch
poison_output
poison_byte
false_inbounds
deadlock
split_warp
out_of_scope
idle
absent
idle block=2048
idle colour=red
unknown

;--- faults.ll
target triple = "nvptx64-nvidia-cuda"
@slab = internal addrspace(3) global [63 x i32] undef, align 4

; CHECK: past_the_end{{.*}}store of 4 bytes out of range, at offset 252 of slab (252 bytes), at: store
define ptx_kernel void @past_the_end(ptr %out) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %at = getelementptr i32, ptr addrspace(3) @slab, i32 %t
  store i32 0, ptr addrspace(3) %at
  ret void
}

; CHECK-NEXT: misaligned{{.*}}is not aligned to 8
define ptx_kernel void @misaligned(ptr %out) {
  %a = alloca [2 x i32], align 4
  store i64 0, ptr %a, align 8
  ret void
}

; CHECK-NEXT: generic_as_shared{{.*}}no object of address space 3
define ptx_kernel void @generic_as_shared(ptr %out) {
  %bits = ptrtoint ptr addrspacecast (ptr addrspace(3) @slab to ptr) to i64
  %at = inttoptr i64 %bits to ptr addrspace(3)
  store i32 0, ptr addrspace(3) %at
  ret void
}

; CHECK-NEXT: global_round_trip{{.*}}no object of address space 0
define ptx_kernel void @global_round_trip(ptr %out) {
  %shared = addrspacecast ptr %out to ptr addrspace(3)
  %back = addrspacecast ptr addrspace(3) %shared to ptr
  store i32 0, ptr %back
  ret void
}

; CHECK-NEXT: poison_branch{{.*}}branch on poison
define ptx_kernel void @poison_branch(ptr %out, i32 %n) {
  %wide = shl i32 1, %n
  %zero = icmp eq i32 %wide, 0
  br i1 %zero, label %done, label %done
done:
  ret void
}

; CHECK-NEXT: poison_output{{.*}}word 0 of buffer 0 is poison
define ptx_kernel void @poison_output(ptr %out, i32 %n) {
  %wrapped = sub nuw i32 0, %n
  %masked = and i32 %wrapped, 0
  store i32 %masked, ptr %out
  ret void
}

; CHECK-NEXT: poison_byte{{.*}}a noundef value is poison
define ptx_kernel void @poison_byte(ptr %out) {
  %a = alloca i32
  store i32 0, ptr %a
  store i8 poison, ptr %a
  %word = load i32, ptr %a, !noundef !{}
  ret void
}

; CHECK-NEXT: false_inbounds{{.*}}store at a poison address
define ptx_kernel void @false_inbounds(ptr %out) {
  %before = getelementptr inbounds i32, ptr %out, i32 -1
  %back = getelementptr i32, ptr %before, i32 1
  store i32 0, ptr %back
  ret void
}

; CHECK-NEXT: deadlock{{.*}}deadlock: thread 0 waits for ever
define ptx_kernel void @deadlock(ptr %out) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %warp = lshr i32 %t, 5
  call void @llvm.nvvm.barrier.sync(i32 %warp)
  ret void
}

; CHECK-NEXT: split_warp{{.*}}warp 0 is split between an aligned barrier and another
define ptx_kernel void @split_warp(ptr %out) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %odd = trunc i32 %t to i1
  br i1 %odd, label %left, label %right
left:
  call void @llvm.nvvm.barrier0()
  ret void
right:
  call void @llvm.nvvm.barrier0()
  ret void
}

; CHECK-NEXT: out_of_scope{{.*}}store to a, which is out of scope
define ptx_kernel void @out_of_scope(ptr %out) {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(i64 4, ptr %a)
  call void @llvm.lifetime.end.p0(i64 4, ptr %a)
  store i32 0, ptr %a
  ret void
}

; CHECK-NEXT: idle{{.*}}the kernel wrote nothing
; CHECK-NEXT: absent{{.*}}there is no such kernel
; CHECK-NEXT: idle{{.*}}the launch fails: 2048 threads
; CHECK-NEXT: idle{{.*}}unknown launch setting 'colour'
define ptx_kernel void @idle(ptr %out) {
  ret void
}

; CHECK-NEXT: unknown{{.*}}unsupported: a call to elsewhere
define ptx_kernel void @unknown(ptr %out) {
  call void @elsewhere()
  ret void
}

declare void @elsewhere()
declare void @llvm.nvvm.barrier0()
declare void @llvm.nvvm.barrier.sync(i32)
declare void @llvm.lifetime.start.p0(i64, ptr)
declare void @llvm.lifetime.end.p0(i64, ptr)

;--- before.ll
define ptx_kernel void @k(ptr %out) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %to = getelementptr i32, ptr %out, i32 %t
  store i32 %t, ptr %to
  ret void
}

;--- overlap.ll
; Two warps share their slices, with no barrier to show it.
; DIFFER: overlap.ll{{.*}}word {{[0-9]+}} of buffer 0 is
@slab = internal addrspace(3) global [32 x i32] undef
define ptx_kernel void @k(ptr %out) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %lane = and i32 %t, 31
  %slice = getelementptr i32, ptr addrspace(3) @slab, i32 %lane
  store i32 %t, ptr addrspace(3) %slice
  %back = load i32, ptr addrspace(3) %slice
  %to = getelementptr i32, ptr %out, i32 %t
  store i32 %back, ptr %to
  ret void
}

;--- junk.ll
; Shared memory doesn't start as zero.
; DIFFER: junk.ll{{.*}}word 0 of buffer 0 is
@slab = internal addrspace(3) global i32 undef
define ptx_kernel void @k(ptr %out) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %start = load i32, ptr addrspace(3) @slab
  %sum = add i32 %start, %t
  %to = getelementptr i32, ptr %out, i32 %t
  store i32 %sum, ptr %to
  ret void
}

;--- large.ll
; DIFFER: large.ll{{.*}}the launch fails: 49156 bytes of shared memory
@slab = internal addrspace(3) global [12289 x i32] undef
define ptx_kernel void @k(ptr %out) {
  store i32 0, ptr addrspace(3) @slab
  ret void
}
