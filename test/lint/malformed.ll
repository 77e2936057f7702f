; Text that is not PTX is ptxas's to reject. IR with no source marks still gets its warning.
; RUN: %opt -passes=onchip -disable-output %s 2>&1 | FileCheck %s --implicit-check-not=warning

; CHECK: warning: {{.*}}inline PTX writes %0 only under a predicate

target triple = "nvptx64-nvidia-cuda"

define i32 @f() {
  %a = call i32 asm "@", "=r"()
  %b = call i32 asm "@! ; @p ; : ; @p bra; setp.ne. p; /* @p mov $0", "=r"()
  %c = call i32 asm "@p \FF\00 ${", "=r"()
  %d = call i32 asm "@$1 mov.u32 ${0:x}, 1", "=r,b"(i1 false)
  ret i32 %d
}
