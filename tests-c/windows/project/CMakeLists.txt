# One program for each way in which a Windows project finds NVTX.
cmake_minimum_required(VERSION 3.18)
project(consumer C)
find_package(nvtx3 REQUIRED)
find_package(nvtxide REQUIRED)

function(add_program name)
  add_executable(${name} app.c)
  target_link_libraries(${name} PRIVATE ${ARGN})
endfunction()

add_program(nvtx3 nvtx3::nvtx3-cpp)
add_program(static nvtxide::static)
add_program(shared nvtxide::shared)
add_program(toolkit CUDA::nvToolsExt)

add_program(old "$ENV{NVTOOLSEXT_PATH}/lib/x64/nvToolsExt64_1.lib")
target_include_directories(old PRIVATE "$ENV{NVTOOLSEXT_PATH}/include")

foreach(name shared toolkit old)
  target_compile_definitions(${name} PRIVATE NVTX_NO_IMPL)
endforeach()
