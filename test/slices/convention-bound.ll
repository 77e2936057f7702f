; A kernel that only its calling convention marks gets its bound, also where the passes and the back
; end share a process. Before LLVM 21, the back end remembers the annotations that it saw first.
; RUN: %onchip compile --options 'block-size=96;place=shared' %s -o - | FileCheck %s

; CHECK-LABEL: .entry kernel(
; CHECK: .maxntid 96
; CHECK: st.shared

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @kernel(ptr %data, i32 %count) {
entry:
  %bins = alloca [16 x i32]
  store <16 x i32> zeroinitializer, ptr %bins, align 4
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr inbounds i32, ptr %data, i32 %i
  %key = load i32, ptr %from
  %bin = getelementptr inbounds i32, ptr %bins, i32 %key
  %old = load i32, ptr %bin
  %new = add i32 %old, 1
  store i32 %new, ptr %bin
  store i32 %old, ptr %from
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %count
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
