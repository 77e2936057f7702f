; A copy may be read as another type than its source was written as. Once the reads go to the
; source, alias metadata must not call the writes unrelated to them.
; RUN: %opt -passes=onchip-promote -pass-remarks=onchip -disable-output %s 2>&1 | FileCheck %s
; RUN: %compare %s --places auto --passes 'onchip-promote,function(dse,gvn)'

target triple = "nvptx64-nvidia-cuda"

; CHECK: 'bits' (4096 bytes) is read from its source
; LAUNCH: block=1 grid=1
define ptx_kernel void @local_source(ptr %in, ptr %out, i32 %n) {
  %floats = alloca [1024 x float]
  %bits = alloca [1024 x i32]
  %word = load i32, ptr %in
  %slot = and i32 %word, 1023
  %to = getelementptr inbounds float, ptr %floats, i32 %slot
  %number = sitofp i32 %n to float
  store float %number, ptr %to, !tbaa !3
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %bits, ptr align 4 %floats, i64 4096, i1 false)
  %again = load volatile i32, ptr %in
  %same = and i32 %again, 1023
  %from = getelementptr inbounds i32, ptr %bits, i32 %same
  %value = load i32, ptr %from, !tbaa !4
  store i32 %value, ptr %out
  ret void
}

define internal i32 @pick(ptr byval([1024 x i32]) align 4 %bits, i32 %slot) noinline {
  %from = getelementptr inbounds i32, ptr %bits, i32 %slot
  %value = load i32, ptr %from, !tbaa !4
  ret i32 %value
}

; CHECK: 'pick' reads an argument from its source
; RUN: %opt -passes=onchip-promote -S %s | FileCheck %s --check-prefix=IR
; IR-LABEL: @passed_by_value(
; IR: store float %number, ptr %to, align 4{{$}}
; LAUNCH: block=1 grid=1
define ptx_kernel void @passed_by_value(ptr %in, ptr %out, i32 %n) {
  %floats = alloca [1024 x float]
  %word = load i32, ptr %in
  %slot = and i32 %word, 1023
  %to = getelementptr inbounds float, ptr %floats, i32 %slot
  %number = sitofp i32 %n to float
  store float %number, ptr %to, !tbaa !3
  %value = call i32 @pick(ptr byval([1024 x i32]) align 4 %floats, i32 %slot)
  store i32 %value, ptr %out
  ret void
}

!0 = !{!"root"}
!1 = !{!"float", !0, i64 0}
!2 = !{!"int", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
