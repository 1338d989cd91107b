cmake_minimum_required(VERSION 3.18)
project(consumer C)

include("${NVTX_SOURCE}/c/nvtxImportedTargets.cmake")
add_executable(app ../app.c)
target_link_libraries(app nvtx3-cpp)
