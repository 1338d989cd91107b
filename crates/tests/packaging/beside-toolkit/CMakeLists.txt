# A toolkit's include folder, with NVIDIA's nvtx3/ in it, comes before each NVTX target.
cmake_minimum_required(VERSION 3.18)
project(consumer C)

add_library(cudart INTERFACE IMPORTED)
target_include_directories(cudart INTERFACE "${TOOLKIT_INCLUDE}")
find_package(nvtx3 CONFIG REQUIRED)
find_package(nvtxide REQUIRED)

foreach(name nvtx3::nvtx3-c nvtxide::shared CUDA::nvtx3 CUDA::nvToolsExt "")
  if(TARGET "${name}" OR (NOT name AND CMAKE_PROJECT_INCLUDE))
    string(MAKE_C_IDENTIFIER "app_${name}" program)
    add_executable(${program} ../app.c)
    target_link_libraries(${program} cudart ${name} ${CMAKE_DL_LIBS})
  endif()
endforeach()
