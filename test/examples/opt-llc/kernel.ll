; Counts each thread's samples by level, in an array with a run-time index.
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @count(ptr addrspace(1) %samples, ptr addrspace(1) %out, i32 %n) {
entry:
  %counts = alloca [16 x i32], align 4
  store [16 x i32] zeroinitializer, ptr %counts, align 4
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  br label %loop

loop:
  %i = phi i32 [ %thread, %entry ], [ %next, %loop ]
  %sample.at = getelementptr i32, ptr addrspace(1) %samples, i32 %i
  %sample = load i32, ptr addrspace(1) %sample.at, align 4
  %level = and i32 %sample, 15
  %count.at = getelementptr inbounds i32, ptr %counts, i32 %level
  %old = load i32, ptr %count.at, align 4
  %new = add i32 %old, 1
  store i32 %new, ptr %count.at, align 4
  %next = add i32 %i, 128
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done

done:
  %first = load i32, ptr %counts, align 4
  %out.at = getelementptr i32, ptr addrspace(1) %out, i32 %thread
  store i32 %first, ptr addrspace(1) %out.at, align 4
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
