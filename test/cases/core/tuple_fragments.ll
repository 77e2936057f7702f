; An immutable tuple as Julia emits it: an SSA aggregate, spilled whole for each run-time index.
; EXPECT: no-stack
; RUN: %compare %s
; RUN: %opt -mcpu=sm_90 -passes='default<O3>' %s | %llc -O3 -o %t.ptx
; RUN: %expect %t.ptx
target triple = "nvptx64-nvidia-cuda"

; LAUNCH: block=1 args=1..6L,out,40L
define ptx_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out, i64 %n) {
entry:
  %spill = alloca [6 x float], align 8
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %tuple = phi [6 x float] [ zeroinitializer, %entry ], [ %tuple.next, %loop ]
  %pick.at = getelementptr inbounds i64, ptr addrspace(1) %in, i64 %i
  %one.based = load i64, ptr addrspace(1) %pick.at, align 8
  %index = add i64 %one.based, -1
  store [6 x float] %tuple, ptr %spill, align 8
  %slot = getelementptr inbounds [6 x float], ptr %spill, i64 0, i64 %index
  %old = load float, ptr %slot, align 4
  %new = fadd float %old, 1.0
  store float %new, ptr %slot, align 4
  %tuple.next = load [6 x float], ptr %spill, align 8
  %i.next = add nuw i64 %i, 1
  %more = icmp ult i64 %i.next, %n
  br i1 %more, label %loop, label %done

done:
  store [6 x float] %tuple.next, ptr addrspace(1) %out, align 4
  ret void
}
