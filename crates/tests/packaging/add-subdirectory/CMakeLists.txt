cmake_minimum_required(VERSION 3.18)
project(consumer C CXX)

set(BUILD_SHARED_LIBS ON)
add_subdirectory("${NVTX_SOURCE}" nvtx)
# A second dependency that vendors NVTX.
add_subdirectory("${NVTX_SOURCE}/c" nvtx-again)

add_library(step ../step.c)
target_link_libraries(step PRIVATE nvtx3::nvtx3-c)
add_executable(app ../call_step.cpp)
target_link_libraries(app step)

add_executable(app_cpp ../step.cpp ../call_step.cpp)
target_link_libraries(app_cpp nvtx3::nvtx3-cpp)

foreach(name nvtx3-c nvtx3-cpp nvtx3::nvtx3-c nvtxide::static nvtxide::shared nvtxide::header_only)
  string(MAKE_C_IDENTIFIER ${name} program)
  add_executable(${program} ../app.c)
  target_link_libraries(${program} ${name})
endforeach()
