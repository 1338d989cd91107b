# Static, because NVIDIA's targets leave a program with no library to find at run time.
include("${CMAKE_CURRENT_LIST_DIR}/../nvtxide/import.cmake")
nvtxide_import(nvtx3::nvtx3-c STATIC)

add_library(nvtx3::nvtx3-cpp INTERFACE IMPORTED)
set_property(TARGET nvtx3::nvtx3-cpp PROPERTY INTERFACE_LINK_LIBRARIES nvtx3::nvtx3-c)
