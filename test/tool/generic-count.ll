; Which instructions count as generic, through callees and inline PTX.
; RUN: %onchip report %s --options max-clones=0 | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

define void @recursive(ptr %p, i32 %n) noinline {
  store volatile i32 %n, ptr %p
  %done = icmp eq i32 %n, 0
  br i1 %done, label %exit, label %again
again:
  %less = sub i32 %n, 1
  call void @recursive(ptr %p, i32 %less)
  %old = atomicrmw add ptr %p, i32 1 monotonic
  br label %exit
exit:
  ret void
}

; A callee counts once, however often it is called.
; CHECK-LABEL: calls
; CHECK: generic accesses 2 2
define ptx_kernel void @calls(i64 %address, i32 %n) {
  %p = inttoptr i64 %address to ptr
  call void @recursive(ptr %p, i32 %n)
  call void @recursive(ptr %p, i32 3)
  ret void
}

; CHECK-LABEL: inline_ptx
; CHECK: generic accesses 2 2
define ptx_kernel void @inline_ptx(i64 %address) {
  call void asm sideeffect "{\0A.reg .pred p; .reg .b32 t; setp.ne.u64 p, $0, 0; // ld.u32 } \0A@p ld.u32 t, [$0]; /* st.u32 */ st.global.u32 [$0], t; DONE:st.u32 [$0], t;\0A}", "l"(i64 %address)
  ret void
}
