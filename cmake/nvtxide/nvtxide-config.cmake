include("${CMAKE_CURRENT_LIST_DIR}/import.cmake")

nvtxide_import(nvtxide::shared SHARED libnvtxide.so.1)
nvtxide_import(nvtxide::static STATIC)
nvtxide_import(nvtxide::header_only INTERFACE)
include("${CMAKE_CURRENT_LIST_DIR}/trace.cmake")
