; A heavy kernel that sheds most of its live words takes no more registers than it did, so a cap
; could only make it spill. A light one gets its cap.
; RUN: %opt -passes=onchip %s | %llc | FileCheck %s --implicit-check-not=__local_depot

target triple = "nvptx64-nvidia-cuda"

; CHECK-LABEL: .entry heavy(
; CHECK-NOT: .maxnreg
define ptx_kernel void @heavy(ptr %data, i32 %i) {
  %unread = alloca <64 x i32>
  %all = load <64 x i32>, ptr %data
  store <64 x i32> %all, ptr %unread
  store i32 %i, ptr %data
  ret void
}

; CHECK-LABEL: .entry light(
; CHECK: .maxnreg 64
define ptx_kernel void @light(ptr %data, i32 %i) {
  %unread = alloca <16 x i32>
  %all = load <16 x i32>, ptr %data
  store <16 x i32> %all, ptr %unread
  store i32 %i, ptr %data
  ret void
}
