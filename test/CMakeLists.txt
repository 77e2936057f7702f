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

# For generated/plant.py: the plugin's own objects, behind a changed copy of one source. The linker
# keeps the first definition of each symbol.
file(TOUCH "${CMAKE_CURRENT_BINARY_DIR}/planted.c")
add_library(onchip_fault OBJECT EXCLUDE_FROM_ALL "${CMAKE_CURRENT_BINARY_DIR}/planted.c")
target_compile_options(onchip_fault PRIVATE -w)
target_link_libraries(onchip_fault PRIVATE onchip_passes)
add_library(onchip_planted MODULE EXCLUDE_FROM_ALL
  $<TARGET_OBJECTS:onchip_fault> $<TARGET_OBJECTS:onchip_plugin>)
target_link_libraries(onchip_planted PRIVATE onchip_passes)
target_link_options(onchip_planted PRIVATE LINKER:-z,muldefs)
set_target_properties(onchip_planted PROPERTIES
  PREFIX "" OUTPUT_NAME planted LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

# For bench/fit.py: the same, behind a copy of the model whose constants are variables.
set(constants "${PROJECT_SOURCE_DIR}/passes/model/constants.h")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${constants}")
file(READ "${constants}" text)
string(REGEX REPLACE "#define ([A-Z_]+) ([0-9]+\\.[0-9]+)"
  "__attribute__((weak, visibility(\"default\"))) double \\1 = \\2;" text "${text}")
file(GENERATE OUTPUT variable/model/constants.h CONTENT "${text}")
get_target_property(model onchip_passes SOURCES)
list(FILTER model INCLUDE REGEX "^model/")
list(TRANSFORM model PREPEND "${PROJECT_SOURCE_DIR}/passes/")
add_library(onchip_probing OBJECT bench/probe.c ${model})
target_include_directories(onchip_probing PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/variable")
target_link_libraries(onchip_probing PRIVATE onchip_passes)
add_library(onchip_probe MODULE $<TARGET_OBJECTS:onchip_probing> $<TARGET_OBJECTS:onchip_plugin>)
target_link_libraries(onchip_probe PRIVATE onchip_passes ${CMAKE_DL_LIBS})
target_link_options(onchip_probe PRIVATE LINKER:-z,muldefs,--wrap=choose_plan)
set_target_properties(onchip_probe PROPERTIES
  PREFIX "" OUTPUT_NAME probe LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
