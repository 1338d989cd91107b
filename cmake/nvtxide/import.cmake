# Defines targets for the files of the tree that this file is in. They are global, as those of a
# vendored NVTX are: rapids-cmake takes one visible NVTX target to mean that all are.

include("${CMAKE_CURRENT_LIST_DIR}/link-line.cmake")

# Links first, and only then the parents: /lib may lead to /usr/lib.
get_filename_component(nvtxide_PREFIX "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
get_filename_component(nvtxide_PREFIX "${nvtxide_PREFIX}/../../.." ABSOLUTE)

# An imported target's include folder is a system one, which loses to that of a CUDA toolkit. So a
# plain -I names the second copy of the headers: compilers ignore it for a system folder.
set(nvtxide_FIRST_HEADERS "${nvtxide_PREFIX}/share/nvtxide/header-only")

# nvtxide_import(NAME SHARED LIBRARY), nvtxide_import(NAME STATIC) or nvtxide_import(NAME INTERFACE),
# which links no NVTX library. A target that exists is left as it is.
function(nvtxide_import name kind)
  if(TARGET ${name})
    return()
  endif()
  if(MINGW AND name STREQUAL "nvtxide::static" AND EXISTS "${nvtxide_PREFIX}/bin/nvtxide.dll")
    # Only mingw can link the archive of a Windows tree.
  elseif(kind STREQUAL "STATIC" AND (NOT CMAKE_SYSTEM_NAME MATCHES "Linux" OR CMAKE_SIZEOF_VOID_P EQUAL 4))
    # NVIDIA's static targets are headers alone, and so serve a cross build for any system.
    set(kind INTERFACE)
  endif()
  add_library(${name} ${kind} IMPORTED GLOBAL)
  set_target_properties(${name} PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${nvtxide_PREFIX}/include"
    INTERFACE_COMPILE_OPTIONS "-I${nvtxide_FIRST_HEADERS}"
    INTERFACE_COMPILE_DEFINITIONS NVTXIDE_AS_SYSTEM_HEADER)
  if(kind STREQUAL "SHARED" AND WIN32)
    set(dll nvtxide)
    if(ARGV2 MATCHES "nvToolsExt")
      set(dll nvToolsExt64_1)
    endif()
    set(link_line "")
    set_target_properties(${name} PROPERTIES
      IMPORTED_LOCATION "${nvtxide_PREFIX}/bin/${dll}.dll" IMPORTED_IMPLIB "${nvtxide_PREFIX}/lib/${dll}.lib")
  elseif(kind STREQUAL "SHARED")
    set(file "${nvtxide_PREFIX}/lib/${ARGV2}")
    nvtxide_shared_link_line("${file}" link_line)
    set_target_properties(${name} PROPERTIES IMPORTED_LOCATION "${file}" IMPORTED_SONAME "${ARGV2}")
  elseif(kind STREQUAL "STATIC")
    set(file "${nvtxide_PREFIX}/lib/libnvtxide.a")
    nvtxide_archive_link_line("${file}" link_line)
    set_target_properties(${name} PROPERTIES IMPORTED_LOCATION "${file}")
  else()
    set(link_line ${CMAKE_DL_LIBS})
    set_property(TARGET ${name} APPEND PROPERTY INTERFACE_COMPILE_DEFINITIONS NVTXIDE_HEADER_ONLY=1)
  endif()
  set_target_properties(${name} PROPERTIES INTERFACE_LINK_LIBRARIES "${link_line}")
endfunction()
