; What can't be proven stays, with the name of its reason.
; RUN: %opt -passes='onchip-promote<place=registers>' -pass-remarks-missed=onchip -S %s -o %t.ll \
; RUN:   2> %t.remarks
; RUN: FileCheck %s < %t.remarks
; RUN: FileCheck %s --check-prefix=IR < %t.ll

target triple = "nvptx64-nvidia-cuda"
target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"

declare void @unknown(ptr)

; CHECK-DAG: 'stored' (16 bytes) stays in local memory: {{.*}} [address-stored]
; IR: %stored = alloca
define ptx_kernel void @address_stored(ptr %out) {
  %stored = alloca [4 x i32]
  store ptr %stored, ptr %out
  ret void
}

; CHECK-DAG: 'observed' (16 bytes) {{.*}} [address-observed]
; CHECK-DAG: 'compared' (16 bytes) {{.*}} [address-observed]
; IR: %observed = alloca
; IR: %compared = alloca
define ptx_kernel void @address_observed(ptr %out, ptr %other) {
  %observed = alloca [4 x i32]
  %compared = alloca [4 x i32]
  %address = ptrtoint ptr %observed to i64
  %below = icmp ult ptr %compared, %other
  %result = select i1 %below, i64 %address, i64 0
  store i64 %result, ptr %out
  ret void
}

; CHECK-DAG: 'passed' (16 bytes) {{.*}} [passed-to-call]
; IR: %passed = alloca
define ptx_kernel void @passed_to_call() {
  %passed = alloca [4 x i32]
  call void @unknown(ptr %passed)
  ret void
}

; CHECK-DAG: 'operand' (16 bytes) {{.*}} [passed-to-asm]
; IR: %operand = alloca
define ptx_kernel void @passed_to_asm() {
  %operand = alloca [4 x i32]
  call void asm sideeffect "st.u32 [$0], 1;", "l,~{memory}"(ptr %operand)
  ret void
}

; CHECK-DAG: 'volatile' (16 bytes) {{.*}} [volatile-or-atomic]
; CHECK-DAG: 'atomic' (16 bytes) {{.*}} [volatile-or-atomic]
; IR: store volatile i32 1, ptr %volatile
; IR: atomicrmw add ptr %atomic
define ptx_kernel void @volatile_or_atomic() {
  %volatile = alloca [4 x i32]
  %atomic = alloca [4 x i32]
  store volatile i32 1, ptr %volatile
  %old = atomicrmw add ptr %atomic, i32 1 monotonic
  ret void
}

; CHECK-DAG: 'mixed' (16 bytes) {{.*}} [mixed-pointer]
; IR: %mixed = alloca
define ptx_kernel void @mixed_pointer(ptr %other, i1 %own) {
  %mixed = alloca [4 x i32]
  %p = select i1 %own, ptr %mixed, ptr %other
  store volatile i32 1, ptr %p
  ret void
}

; CHECK-DAG: 'odd' (16 bytes) {{.*}} [odd-address]
; IR: %odd = alloca
define ptx_kernel void @odd_address(ptr %out, i64 %i) {
  %odd = alloca [4 x i32]
  %far = getelementptr i8, ptr %odd, i64 1099511627776
  %back = getelementptr i8, ptr %far, i64 %i
  store i32 1, ptr %back
  %x = load i32, ptr %odd
  store i32 %x, ptr %out
  ret void
}

; CHECK-DAG: 'large' (8192 bytes) {{.*}} [too-large]
; CHECK-DAG: 'filled' (8192 bytes) {{.*}} [run-time-length]
; IR: %large = alloca
; IR: %filled = alloca
define ptx_kernel void @too_large(ptr %out, i64 %n) {
  %large = alloca [2048 x i32]
  %filled = alloca [2048 x i32]
  call void @llvm.memset.p0.i64(ptr %filled, i8 1, i64 %n, i1 false)
  %x = load i32, ptr %filled
  %p = getelementptr inbounds i32, ptr %large, i64 %n
  store i32 %x, ptr %p
  %y = load i32, ptr %large
  store i32 %y, ptr %out
  ret void
}

; CHECK-DAG: 'sized' (0 bytes) {{.*}} [variable-size]
; IR: %sized = alloca i32, i32 %n
define ptx_kernel void @variable_size(ptr %out, i32 %n) {
  %sized = alloca i32, i32 %n
  %p = getelementptr inbounds i32, ptr %sized, i32 1
  store i32 %n, ptr %p
  %x = load i32, ptr %p
  store i32 %x, ptr %out
  ret void
}

; CHECK-DAG: 'heavy' (1024 bytes) {{.*}} [register-limit]
; IR: %heavy = alloca
define ptx_kernel void @register_limit(ptr %out, i32 %i, i32 %j) {
  %heavy = alloca [256 x i32]
  %p = getelementptr inbounds i32, ptr %heavy, i32 %i
  store i32 %i, ptr %p
  %q = getelementptr inbounds i32, ptr %heavy, i32 %j
  %x = load i32, ptr %q
  store i32 %x, ptr %out
  ret void
}

; CHECK-DAG: 'untouched' (16 bytes) {{.*}} [optnone]
; IR: %untouched = alloca
define ptx_kernel void @not_optimised() noinline optnone {
  %untouched = alloca [4 x i32]
  store i32 1, ptr %untouched
  ret void
}

; CHECK-DAG: 'sin/cos table' (28 bytes) {{.*}} [library-table]
; IR: %table = alloca
define i32 @__nv_sinf(i32 %i, i32 %j) {
  %table = alloca [7 x i32]
  %p = getelementptr inbounds i32, ptr %table, i32 %i
  store i32 %i, ptr %p
  %q = getelementptr inbounds i32, ptr %table, i32 %j
  %x = load i32, ptr %q
  ret i32 %x
}

declare i32 @vprintf(ptr, ptr)

; CHECK-DAG: 'printed' (8 bytes) {{.*}} [printf-arguments]
define ptx_kernel void @prints(ptr %format, i32 %x) {
  %printed = alloca { i32, i32 }
  store i32 %x, ptr %printed
  call i32 @vprintf(ptr %format, ptr %printed)
  ret void
}
