add_executable(onchip-run
  block.c compute.c decode.c expressions.c inline_ptx.c intrinsics.c launch.c main.c memory.c
  support.c thread.c values.c)
target_include_directories(onchip-run SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
# The runner is the measure and not the subject, so it stays fast in every kind of build.
target_compile_options(onchip-run PRIVATE -O2 -fno-sanitize=all -Wno-missing-field-initializers)
target_link_options(onchip-run PRIVATE -fno-sanitize=all)
target_link_libraries(onchip-run PRIVATE LLVM m)
