; A front end with no address spaces marks a static as shared by its section.
; EXPECT: shared no-generic
; RUN: %compare %s
; RUN: %opt -mcpu=sm_90 -passes='default<O3>' %s | %llc -O3 -o %t.ptx
; RUN: %expect %t.ptx
target triple = "nvptx64-nvidia-cuda"

@tile = internal global [256 x float] undef, section ".shared", align 4

; LAUNCH: block=1 args=out,7,7
define ptx_kernel void @k(ptr addrspace(1) %out, i32 %i, i32 %j, float %x) {
  %to = getelementptr inbounds [256 x float], ptr @tile, i32 0, i32 %i
  store float %x, ptr %to, align 4
  call void @llvm.nvvm.barrier0()
  %from = getelementptr inbounds [256 x float], ptr @tile, i32 0, i32 %j
  %y = load float, ptr %from, align 4
  store float %y, ptr addrspace(1) %out, align 4
  ret void
}

declare void @llvm.nvvm.barrier0()
