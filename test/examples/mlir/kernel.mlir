// Counts each thread's samples by level, in an array with a run-time index.
llvm.func @count(%samples: !llvm.ptr<1>, %out: !llvm.ptr<1>, %n: i32)
    attributes {nvvm.kernel, nvvm.maxntid = array<i32: 128>} {
  %one = llvm.mlir.constant(1 : i32) : i32
  %mask = llvm.mlir.constant(15 : i32) : i32
  %step = llvm.mlir.constant(128 : i32) : i32
  %zeros = llvm.mlir.zero : !llvm.array<16 x i32>
  %counts = llvm.alloca %one x !llvm.array<16 x i32> : (i32) -> !llvm.ptr
  llvm.store %zeros, %counts : !llvm.array<16 x i32>, !llvm.ptr
  %thread = nvvm.read.ptx.sreg.tid.x : i32
  llvm.br ^loop(%thread : i32)
^loop(%i: i32):
  %sample_at = llvm.getelementptr %samples[%i] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, i32
  %sample = llvm.load %sample_at : !llvm.ptr<1> -> i32
  %level = llvm.and %sample, %mask : i32
  %count_at = llvm.getelementptr %counts[%level] : (!llvm.ptr, i32) -> !llvm.ptr, i32
  %old = llvm.load %count_at : !llvm.ptr -> i32
  %new = llvm.add %old, %one : i32
  llvm.store %new, %count_at : i32, !llvm.ptr
  %next = llvm.add %i, %step : i32
  %more = llvm.icmp "slt" %next, %n : i32
  llvm.cond_br %more, ^loop(%next : i32), ^done
^done:
  %first = llvm.load %counts : !llvm.ptr -> i32
  %out_at = llvm.getelementptr %out[%thread] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, i32
  llvm.store %first, %out_at : i32, !llvm.ptr<1>
  llvm.return
}
