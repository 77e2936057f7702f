target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @copy(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %value = load i64, ptr addrspace(1) %in
  store i64 %value, ptr addrspace(1) %out
  ret void
}
