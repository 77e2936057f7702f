# The passes, shared by the plugin and the library. They link no LLVM library: the host has one.
add_library(onchip_passes OBJECT
  bridge/analysis.cpp
  bridge/debug.cpp
  bridge/host.cpp
  bridge/kernel.cpp
  bridge/loop.cpp
  bridge/remark.cpp
  bridge/transform.cpp
  options.c
  pipeline.c
  remark.c
  support/call_groups.c
  support/collections.c
  support/ir.c
  support/wide_copy.c
)
target_include_directories(onchip_passes PUBLIC . ${PROJECT_SOURCE_DIR}/include)
target_include_directories(onchip_passes SYSTEM PUBLIC ${LLVM_INCLUDE_DIRS})
target_link_libraries(onchip_passes PUBLIC m)

add_library(onchip_plugin MODULE bridge/plugin.cpp)
target_link_libraries(onchip_plugin PRIVATE onchip_passes)
target_compile_definitions(onchip_plugin PRIVATE ONCHIP_VERSION="${PROJECT_VERSION}")
set_target_properties(onchip_plugin PROPERTIES PREFIX "" OUTPUT_NAME OnChip-${LLVM_VERSION_MAJOR})
include(bridge/pragma.cmake)

add_subdirectory(calls)
add_subdirectory(copies)
add_subdirectory(lint)
add_subdirectory(promote)
add_subdirectory(shared)
