cmake_minimum_required(VERSION 3.21)
project(Example LANGUAGES CXX CUDA)

if(ONCHIP_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(OnChip GIT_REPOSITORY ${ONCHIP_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(OnChip)
else()
  find_package(OnChip 0.1 REQUIRED)
endif()

add_executable(example main.cu)
target_link_libraries(example PRIVATE OnChip::plugin)
