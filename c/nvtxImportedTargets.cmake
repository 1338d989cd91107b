# What projects include that want NVTX's targets without a subproject. An imported target builds
# nothing, so these use the headers alone.
if(NOT TARGET nvtx3-c)
  add_library(nvtx3-c INTERFACE IMPORTED)
  target_include_directories(nvtx3-c INTERFACE "${CMAKE_CURRENT_LIST_DIR}/include")
  target_compile_definitions(nvtx3-c INTERFACE NVTXIDE_HEADER_ONLY=1)
  target_link_libraries(nvtx3-c INTERFACE ${CMAKE_DL_LIBS})
  add_library(nvtx3-cpp INTERFACE IMPORTED)
  target_link_libraries(nvtx3-cpp INTERFACE nvtx3-c)
endif()
