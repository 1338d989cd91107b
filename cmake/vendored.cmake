# nvtxide inside another project's build.

# As with NVIDIA's project, the first NVTX of a build serves all of it.
if(TARGET nvtx3-c)
  include("${CMAKE_CURRENT_LIST_DIR}/vendored-install.cmake")
  return()
endif()

get_filename_component(source "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)
if(CMAKE_CURRENT_BINARY_DIR STREQUAL source)
  message(FATAL_ERROR "Building here would overwrite nvtxide's Makefile. Name a build folder with -B.")
endif()

option(NVTX3_INSTALL "Install the package nvtx3 along with the enclosing project" OFF)
set(NVTXIDE_USE_LIBRARY AUTO CACHE STRING "Link nvtxide's Rust library: ON, OFF, or AUTO for where it can be built")
set_property(CACHE NVTXIDE_USE_LIBRARY PROPERTY STRINGS AUTO ON OFF)

include("${CMAKE_CURRENT_LIST_DIR}/vendored-library.cmake")
set(tree "${CMAKE_CURRENT_BINARY_DIR}/tree")
if(NVTXIDE_USE_LIBRARY)
  nvtxide_build_library("${source}" "${tree}" obstacle)
else()
  set(obstacle "NVTXIDE_USE_LIBRARY is ${NVTXIDE_USE_LIBRARY}")
endif()
string(TOUPPER "${NVTXIDE_USE_LIBRARY}" choice)
if(obstacle AND NVTXIDE_USE_LIBRARY AND NOT choice STREQUAL "AUTO")
  message(FATAL_ERROR "NVTXIDE_USE_LIBRARY is ${NVTXIDE_USE_LIBRARY}, but ${obstacle}.")
elseif(obstacle)
  message(STATUS "nvtxide: using the headers alone, since ${obstacle}")
  set(tree "")
endif()

if(NOT CMAKE_INSTALL_INCLUDEDIR)
  set(CMAKE_INSTALL_INCLUDEDIR include)
endif()

# Interface libraries, as NVIDIA's are, so that projects can install and export them in any way.
add_library(nvtx3-c INTERFACE)
target_include_directories(nvtx3-c INTERFACE
  "$<BUILD_INTERFACE:${source}/c/include>" "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
if(tree)
  nvtxide_archive_link_line("${tree}/lib/libnvtxide.a" archive)
  target_link_libraries(nvtx3-c INTERFACE "$<BUILD_INTERFACE:${archive}>")
endif()
target_link_libraries(nvtx3-c INTERFACE ${CMAKE_DL_LIBS})
add_library(nvtx3-cpp INTERFACE)
target_link_libraries(nvtx3-cpp INTERFACE nvtx3-c)
add_library(nvtx3::nvtx3-c ALIAS nvtx3-c)
add_library(nvtx3::nvtx3-cpp ALIAS nvtx3-cpp)

# NVIDIA's project, if it is added later, reads VERSION and warns about an older one.
if(NOT CMAKE_VERSION VERSION_LESS 3.19)
  include("${CMAKE_CURRENT_LIST_DIR}/nvtx3/nvtx3-config-version.cmake")
  set_property(TARGET nvtx3-c PROPERTY VERSION ${PACKAGE_VERSION})
endif()

if(tree)
  include("${tree}/lib/cmake/nvtxide/nvtxide-config.cmake")
elseif(NOT TARGET nvtxide::header_only)
  add_library(nvtxide::header_only ALIAS nvtx3-c)
endif()

set_property(GLOBAL PROPERTY NVTXIDE_SOURCE_TO_INSTALL "${source}")
set_property(GLOBAL PROPERTY NVTXIDE_TREE_TO_INSTALL "${tree}")
if(NOT CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  include("${CMAKE_CURRENT_LIST_DIR}/vendored-install.cmake")
elseif(tree)
  install(DIRECTORY "${tree}/" DESTINATION . USE_SOURCE_PERMISSIONS)
else()
  set(NVTX3_INSTALL ON)
  include("${CMAKE_CURRENT_LIST_DIR}/vendored-install.cmake")
endif()
