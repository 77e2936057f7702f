; Valid IR for which the NVPTX back end has no instruction.
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr addrspace(1) %out) {
  %time = call i64 @llvm.x86.rdtsc()
  store i64 %time, ptr addrspace(1) %out
  ret void
}

declare i64 @llvm.x86.rdtsc()
