cmake_minimum_required(VERSION 3.18)
project(consumer C)

add_subdirectory("${NVTX_SOURCE}/c" nvtx)
add_executable(app ../app.c)
target_link_libraries(app nvtx3::nvtx3-c)
