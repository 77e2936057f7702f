; Widths come from the data layout: 32-bit nvptx, and 32-bit shared pointers beside generic ones
; of 64 bits.
; RUN: sed 's/WORD/i32/g' %s | %opt -mtriple=nvptx-nvidia-cuda -passes=onchip-shared -S \
; RUN:   | FileCheck %s --check-prefixes=CHECK,NARROW
; RUN: sed 's/WORD/i64/g' %s | %opt -mtriple=nvptx64-nvidia-cuda -data-layout=e-p3:32:32 \
; RUN:   -passes=onchip-shared -S | FileCheck %s --check-prefixes=CHECK,SHORT

@tile = internal addrspace(3) global [64 x i32] undef, align 16

; CHECK-LABEL: @aligned(
; CHECK: store i32 0, ptr addrspace(3)
; CHECK: store i32 1, ptr %lost
define void @aligned() {
  %address = ptrtoint ptr addrspacecast (ptr addrspace(3) @tile to ptr) to WORD
  %past = add WORD %address, 63
  %rounded = and WORD %past, -64
  %p = inttoptr WORD %rounded to ptr
  store i32 0, ptr %p
  %half = ptrtoint ptr %p to i16
  %lost = inttoptr i16 %half to ptr
  store i32 1, ptr %lost
  ret void
}

; CHECK-LABEL: @distance(
; CHECK: [[BYTES:%.*]] = sub i32
; NARROW: ret i32 [[BYTES]]
; SHORT: sext i32 [[BYTES]] to i64
; CHECK-LABEL: @below(
; CHECK: icmp slt ptr addrspace(3)
define WORD @distance(ptr addrspace(3) %local, WORD %i) {
  %base = addrspacecast ptr addrspace(3) %local to ptr
  %at = getelementptr i32, ptr %base, WORD %i
  %from = ptrtoint ptr %base to WORD
  %to = ptrtoint ptr %at to WORD
  %bytes = sub WORD %to, %from
  ret WORD %bytes
}

; One step below offset 0 is still below.
define i1 @below(ptr addrspace(3) %local) {
  %base = addrspacecast ptr addrspace(3) %local to ptr
  %before = getelementptr i32, ptr %base, i32 -1
  %lower = icmp ult ptr %before, %base
  ret i1 %lower
}
