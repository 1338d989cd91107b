# Defines targets for the files of the tree that this file is in. They are global, as those of a
# vendored NVTX are: rapids-cmake takes one visible NVTX target to mean that all are.

# Links first, and only then the parents: /lib may lead to /usr/lib.
get_filename_component(nvtxide_PREFIX "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
get_filename_component(nvtxide_PREFIX "${nvtxide_PREFIX}/../../.." ABSOLUTE)

# nvtxide_import(NAME SHARED LIBRARY), nvtxide_import(NAME STATIC) or nvtxide_import(NAME INTERFACE),
# which is the header-only root. A target that exists is left as it is.
function(nvtxide_import name kind)
  if(TARGET ${name})
    return()
  endif()
  add_library(${name} ${kind} IMPORTED GLOBAL)
  if(kind STREQUAL "SHARED")
    set_target_properties(${name} PROPERTIES
      IMPORTED_LOCATION "${nvtxide_PREFIX}/lib/${ARGV2}"
      IMPORTED_SONAME "${ARGV2}"
      INTERFACE_INCLUDE_DIRECTORIES "${nvtxide_PREFIX}/include")
  elseif(kind STREQUAL "STATIC")
    set_target_properties(${name} PROPERTIES
      IMPORTED_LOCATION "${nvtxide_PREFIX}/lib/libnvtxide.a"
      INTERFACE_INCLUDE_DIRECTORIES "${nvtxide_PREFIX}/include"
      INTERFACE_LINK_LIBRARIES "-lpthread;-ldl")
  else()
    set_target_properties(${name} PROPERTIES
      INTERFACE_INCLUDE_DIRECTORIES "${nvtxide_PREFIX}/share/nvtxide/header-only"
      INTERFACE_LINK_LIBRARIES "-ldl")
  endif()
endfunction()
