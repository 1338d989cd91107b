# A vendored build installs this file too, beside an nvtx3-targets.cmake that CMake generates.
if(TARGET nvtx3::nvtx3-c)
  return()
endif()
include("${CMAKE_CURRENT_LIST_DIR}/nvtx3-targets.cmake")

# The short names are no aliases, because RAPIDS' packages set properties on them.
foreach(nvtx3_name nvtx3-c nvtx3-cpp)
  set_property(TARGET nvtx3::${nvtx3_name} PROPERTY IMPORTED_GLOBAL TRUE)
  if(NOT TARGET ${nvtx3_name})
    add_library(${nvtx3_name} INTERFACE IMPORTED GLOBAL)
    set_property(TARGET ${nvtx3_name} PROPERTY INTERFACE_LINK_LIBRARIES nvtx3::${nvtx3_name})
  endif()
endforeach()
unset(nvtx3_name)
