cmake_minimum_required(VERSION 3.18)
project(consumer C)

find_library(NVTX_LIBRARY nvToolsExt REQUIRED)
find_path(NVTX_INCLUDE_DIR nvToolsExt.h REQUIRED)
add_executable(app ../legacy.c)
target_include_directories(app PRIVATE "${NVTX_INCLUDE_DIR}")
target_link_libraries(app "${NVTX_LIBRARY}")
