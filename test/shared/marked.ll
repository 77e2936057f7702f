; A static in section ".shared" moves into addrspace(3) at every level, under optnone too.
; RUN: split-file %s %t
; RUN: %opt -passes=onchip-shared -S %t/moved.ll | FileCheck %s --check-prefixes=MOVED,ALONE
; RUN: %opt -passes='default<O0>' -S %t/moved.ll | FileCheck %s --check-prefix=MOVED
; RUN: %opt -passes='default<O0>' %t/moved.ll | %llc -O0 | %ptxas-verify
; RUN: %opt -passes='default<O3>' %t/moved.ll | %llc | FileCheck %s --check-prefix=PTX
; RUN: %opt -passes='default<O2>' -pass-remarks-missed=onchip -disable-output %t/moved.ll 2>&1 \
; RUN:   | FileCheck %s --check-prefix=REMARK --implicit-check-not=ZeroInit --implicit-check-not=loses
; RUN: not %opt -passes=onchip-shared -disable-output %t/initialized.ll 2>&1 \
; RUN:   | FileCheck %s --check-prefix=ERROR
; RUN: %opt -passes=onchip-shared -S %t/host.ll | FileCheck %s --check-prefix=HOST

; MOVED: @tile = internal addrspace(3) global [64 x float] undef, align 16{{$}}
; MOVED: @zeros = internal addrspace(3) global { i8, [3 x i8], i32 } undef, align 4{{$}}
; MOVED: @pool = external addrspace(3) global [0 x i32], align 8{{$}}
; MOVED: @plain = global i32 0, section ".data"
; ALONE: store float %x, ptr addrspace(3) %at
; ALONE: load i32, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @zeros, i64 4)

; PTX: .extern .shared .align 8 .b8 pool[];
; PTX: st.shared
; PTX: ld.shared

; REMARK: 'zeros' loses its zero initializer: {{.*}} [shared-starts-undefined]
; ERROR: error: onchip: 'table' is in section ".shared" and has an initializer
; HOST: @tile = global i32 1, section ".shared"

;--- moved.ll
target triple = "nvptx64-nvidia-cuda"

@tile = internal global [64 x float] undef, section ".shared", align 16
@zeros = internal global { i8, [3 x i8], i32 } { i8 0, [3 x i8] undef, i32 0 }, section ".shared", align 4
@pool = external global [0 x i32], section ".shared", align 8
@plain = global i32 0, section ".data"

define i32 @optimised(i32 %i, float %x) {
  %at = getelementptr inbounds float, ptr @tile, i32 %i
  store float %x, ptr %at
  %y = load i32, ptr getelementptr (i8, ptr @zeros, i64 4)
  ret i32 %y
}

define void @unoptimised() noinline optnone {
  %x = load i32, ptr @tile
  store i32 %x, ptr @pool
  store i32 %x, ptr getelementptr (i8, ptr @zeros, i64 4)
  ret void
}

;--- initialized.ll
target triple = "nvptx64-nvidia-cuda"

@table = global [2 x i32] [i32 0, i32 1], section ".shared"

;--- host.ll
target triple = "x86_64-unknown-linux-gnu"

@tile = global i32 1, section ".shared"
