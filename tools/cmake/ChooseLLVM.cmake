# Finds LLVM: the one in LLVM_DIR, else that of a parent project's clang, else the newest supported.
set(supported_majors 22 21 20 19)
set(majors ${supported_majors})
set(compiler_prefix "")
if(CMAKE_CUDA_COMPILER_ID STREQUAL Clang)
  string(REGEX MATCH "^[0-9]+" majors "${CMAKE_CUDA_COMPILER_VERSION}")
  file(REAL_PATH "${CMAKE_CUDA_COMPILER}" compiler)
  get_filename_component(compiler_prefix "${compiler}/../.." ABSOLUTE)
endif()

if(LLVM_DIR)
  set(chosen_dir "${LLVM_DIR}")
  find_package(LLVM REQUIRED CONFIG NO_DEFAULT_PATH PATHS "${chosen_dir}")
else()
  foreach(major IN LISTS majors)
    find_package(LLVM ${major}.1 QUIET CONFIG HINTS ${compiler_prefix}
      PATHS /usr/lib/llvm-${major} /usr/lib/llvm${major} /usr/lib64/llvm${major} /usr/lib/llvm/${major})
    if(LLVM_FOUND)
      break()
    endif()
  endforeach()
endif()

if(NOT LLVM_FOUND OR NOT LLVM_VERSION_MAJOR IN_LIST supported_majors)
  list(GET majors 0 wanted)
  message(FATAL_ERROR
    "onchip needs LLVM 19 to 22 with its headers. Install llvm-${wanted}-dev, clang-${wanted} and "
    "libclang-${wanted}-dev (llvm-devel and clang-devel on Fedora; llvmdev and clangdev on "
    "conda-forge), or pass -DLLVM_DIR=PREFIX/lib/cmake/llvm.")
endif()
message(STATUS "onchip: LLVM ${LLVM_PACKAGE_VERSION} in ${LLVM_INSTALL_PREFIX}")
