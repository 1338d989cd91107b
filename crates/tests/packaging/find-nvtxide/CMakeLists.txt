cmake_minimum_required(VERSION 3.18)
project(consumer C)

find_package(nvtxide REQUIRED)
foreach(kind shared static header_only)
  add_executable(${kind} ../app.c)
  target_link_libraries(${kind} nvtxide::${kind})
endforeach()
