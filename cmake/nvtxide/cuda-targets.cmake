# For -DCMAKE_PROJECT_INCLUDE=. FindCUDAToolkit keeps targets that exist already.
include("${CMAKE_CURRENT_LIST_DIR}/import.cmake")

nvtxide_import(CUDA::nvToolsExt SHARED libnvToolsExt.so.1)
nvtxide_import(CUDA::nvtx3_interop SHARED libnvtx3interop.so.1)
nvtxide_import(CUDA::nvtx3 INTERFACE)

# What projects that use the old FindCUDA link. It clears the cache entry of this name.
set(CUDA_nvToolsExt_LIBRARY "${nvtxide_PREFIX}/lib/libnvToolsExt.so")
