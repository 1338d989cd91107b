# Knows nothing of nvtxide.
cmake_minimum_required(VERSION 3.18)
project(outer NONE)
project(consumer C)

if(CUDAToolkit_ROOT)
  find_package(CUDAToolkit 12.9 REQUIRED)
  set(toolkit CUDA::toolkit)
endif()

add_executable(app ../legacy.c)
target_link_libraries(app ${toolkit} CUDA::nvToolsExt)
add_executable(interop ../app.c)
target_compile_definitions(interop PRIVATE NVTX_NO_IMPL)
target_link_libraries(interop ${toolkit} CUDA::nvtx3_interop)
add_executable(header_only ../app.c)
target_link_libraries(header_only ${toolkit} CUDA::nvtx3)

add_executable(old_variable ../legacy.c)
target_include_directories(old_variable PRIVATE $<TARGET_PROPERTY:CUDA::nvToolsExt,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(old_variable "${CUDA_nvToolsExt_LIBRARY}")
