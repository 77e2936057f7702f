# Configures the lit suites and builds the programs that only they use.
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

# Packages put lit in one of these places, and any recent version serves.
find_program(ONCHIP_LIT NAMES lit lit.py llvm-lit NAMES_PER_DIR
  HINTS "${LLVM_TOOLS_BINARY_DIR}" "${LLVM_TOOLS_BINARY_DIR}/../build/utils/lit"
        "${LLVM_TOOLS_BINARY_DIR}/../utils/lit")
if(NOT ONCHIP_LIT)
  message(STATUS "No lit, so no tests: install llvm-${LLVM_VERSION_MAJOR}-tools or `pip install lit`")
  return()
endif()

# opt and clang are not instrumented, so they need the runtime before they load a plugin that is.
set(sanitizer_runtime "")
if(ONCHIP_SANITIZE)
  set(runtime_name libasan.so)
  if(CMAKE_C_COMPILER_ID MATCHES Clang)
    set(runtime_name libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so)
  endif()
  execute_process(COMMAND "${CMAKE_C_COMPILER}" -print-file-name=${runtime_name}
    OUTPUT_VARIABLE sanitizer_runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()

if(TARGET onchip_pragma)
  set(has_pragma ON)
endif()

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
configure_file(onchip-lit.in "${PROJECT_BINARY_DIR}/bin/onchip-lit" @ONLY)

add_subdirectory(runner)
