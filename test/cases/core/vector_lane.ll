; No alloca in the IR: a vector lane chosen at run time goes through a stack slot in the back end.
; EXPECT: no-stack no-generic
; RUN: %compare %s
; RUN: %opt -mcpu=sm_90 -passes='default<O3>' %s | %llc -O3 -o %t.ptx
; RUN: %expect %t.ptx
target triple = "nvptx64-nvidia-cuda"
; LAUNCH: block=1 args=floats,out,3,3
; LAUNCH: block=1 args=floats,out,3,6
define ptx_kernel void @k(ptr addrspace(1) %io, ptr addrspace(1) %out, i32 %i, i32 %j, float %x) {
  %v = load <8 x float>, ptr addrspace(1) %io, align 32
  %w = insertelement <8 x float> %v, float %x, i32 %i
  %e = extractelement <8 x float> %w, i32 %j
  store float %e, ptr addrspace(1) %out, align 4
  ret void
}
