# What projects include that want NVTX's targets without a subproject. An imported target builds
# nothing, so these use the headers alone.
if(NOT TARGET nvtx3-c)
  # As in NVIDIA's file, this switch makes them targets of the whole build.
  set(nvtxide_imported IMPORTED)
  if(NVTX3_TARGETS_NOT_USING_IMPORTED)
    set(nvtxide_imported "")
  endif()
  add_library(nvtx3-c INTERFACE ${nvtxide_imported})
  target_include_directories(nvtx3-c INTERFACE
    "$<BUILD_INTERFACE:${CMAKE_CURRENT_LIST_DIR}/include>" "$<INSTALL_INTERFACE:include>")
  target_compile_definitions(nvtx3-c INTERFACE NVTXIDE_HEADER_ONLY=1)
  target_link_libraries(nvtx3-c INTERFACE ${CMAKE_DL_LIBS})
  add_library(nvtx3-cpp INTERFACE ${nvtxide_imported})
  target_link_libraries(nvtx3-cpp INTERFACE nvtx3-c)
  unset(nvtxide_imported)
endif()
