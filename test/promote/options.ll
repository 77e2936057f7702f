; The pass parameter outranks the command line, which outranks the environment.
; DEFINE: %{opt} = %opt -pass-remarks=onchip -pass-remarks-missed=onchip -disable-output %s
; RUN: %{opt} -passes='onchip-promote<place=packed>' 2>&1 | FileCheck %s --check-prefix=PACKED
; RUN: %{opt} -passes=onchip -onchip-options=place=local 2>&1 | FileCheck %s --check-prefix=LOCAL
; RUN: env ONCHIP_OPTIONS=' place = local ;;' %{opt} -passes=onchip 2>&1 | FileCheck %s --check-prefix=LOCAL
; RUN: env ONCHIP_OPTIONS=place=local %{opt} -passes=onchip -onchip-options=place=packed 2>&1 \
; RUN:   | FileCheck %s --check-prefix=PACKED
; RUN: %{opt} -passes='onchip<place=packed>' -onchip-options=place=local 2>&1 \
; RUN:   | FileCheck %s --check-prefix=PACKED
; RUN: %{opt} -passes='onchip<place=packed;max-object-bytes=7>' 2>&1 | FileCheck %s --check-prefix=LARGE
; RUN: %{opt} -passes='onchip<place=packed;max-object-bytes=8>' 2>&1 | FileCheck %s --check-prefix=PACKED

; PACKED: 'a' (8 bytes) is in registers, as packed bits
; LOCAL: 'a' (8 bytes) stays in local memory: {{.*}} [asked-local]
; LARGE: 'a' (8 bytes) stays in local memory: {{.*}} [too-large]

; Each way in reports a bad option by name, and fails.
; RUN: not %{opt} -passes='onchip<colour=red>' 2>&1 | FileCheck %s --check-prefix=KEY
; RUN: not %{opt} -passes=onchip -onchip-options=place=texture 2>&1 | FileCheck %s --check-prefix=PLACE
; RUN: not env ONCHIP_OPTIONS=block-size=1025 %{opt} -passes=onchip 2>&1 | FileCheck %s --check-prefix=RANGE
; RUN: not %{opt} -passes='onchip<slices>' 2>&1 | FileCheck %s --check-prefix=SWITCH
; RUN: not %{opt} -passes='onchip<unroll-budget=99999999999999999999>' 2>&1 \
; RUN:   | FileCheck %s --check-prefix=HUGE
; RUN: not %clang --target=nvptx64-nvidia-cuda -march=sm_90 -O1 %load-plugin \
; RUN:   -mllvm -onchip-options=colour=red -S %s -o %t.ptx 2>&1 | FileCheck %s --check-prefix=KEY

; KEY: error: onchip: unknown option 'colour' (known: place,
; PLACE: error: onchip: option 'place' takes auto, registers, packed, shared or local, not 'texture'
; RANGE: error: onchip: option 'block-size' takes a whole number from 1 to 1024, not '1025'
; SWITCH: error: onchip: option 'slices' takes on or off, not ''
; HUGE: error: onchip: option 'unroll-budget' takes a whole number from 0 to

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %out, i32 %i, i32 %j) {
  %a = alloca [8 x i8]
  store i64 0, ptr %a, align 1
  %p = getelementptr inbounds i8, ptr %a, i32 %i
  store i8 1, ptr %p
  %q = getelementptr inbounds i8, ptr %a, i32 %j
  %x = load i8, ptr %q
  store i8 %x, ptr %out
  ret void
}
