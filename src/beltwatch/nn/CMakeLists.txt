# This folder also builds by itself, with graph/, against any PyTorch or LibTorch from 2.11 on:
#   cmake -S src/beltwatch/nn -B build-nn -DCMAKE_PREFIX_PATH=TORCH_PREFIX
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  cmake_minimum_required(VERSION 3.25)
  project(beltwatch_nn LANGUAGES CXX)
  include(../../../cmake/Layers.cmake)
  find_package(GTest CONFIG)
  set(BELTWATCH_TESTS ${GTest_FOUND})
  enable_testing()
  add_subdirectory(../graph graph)
elseif(NOT BELTWATCH_TORCH)
  return()
endif()

find_package(Torch REQUIRED)
beltwatch_layer(nn TYPE SHARED
  PUBLIC beltwatch_graph
  PRIVATE ${TORCH_LIBRARIES}
  TEST ${TORCH_LIBRARIES})
# The time goes in LibTorch's kernels, so optimising its templates here would only slow the build.
target_compile_options(beltwatch_nn PRIVATE -O1)
