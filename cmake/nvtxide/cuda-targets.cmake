# For -DCMAKE_PROJECT_INCLUDE=. FindCUDAToolkit keeps targets that exist already.
include("${CMAKE_CURRENT_LIST_DIR}/import.cmake")

nvtxide_import(CUDA::nvToolsExt SHARED libnvToolsExt.so.1)
nvtxide_import(CUDA::nvtx3_interop SHARED libnvtx3interop.so.1)
nvtxide_import(CUDA::nvtx3 STATIC)

# Many targets name no NVTX at all, and get it from the toolkit's include folder. They get these
# headers instead, and a run path on which NVTXIDE_OUTPUT finds the library.
if(NOT nvtxide_COMES_FIRST)
  set(nvtxide_COMES_FIRST TRUE)
  list(APPEND CMAKE_BUILD_RPATH "${nvtxide_PREFIX}/lib")
  get_property(nvtxide_folders DIRECTORY PROPERTY INCLUDE_DIRECTORIES)
  set_property(DIRECTORY PROPERTY INCLUDE_DIRECTORIES "${nvtxide_FIRST_HEADERS}" ${nvtxide_folders})
  set_property(DIRECTORY APPEND PROPERTY COMPILE_DEFINITIONS NVTXIDE_AS_SYSTEM_HEADER)
endif()

# What projects that use the old FindCUDA link. It clears the cache entry of this name.
if(WIN32)
  set(CUDA_nvToolsExt_LIBRARY "${nvtxide_PREFIX}/lib/nvToolsExt64_1.lib")
else()
  set(CUDA_nvToolsExt_LIBRARY "${nvtxide_PREFIX}/lib/libnvToolsExt.so")
endif()
