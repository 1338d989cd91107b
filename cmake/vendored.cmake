# Builds the library inside another project's build, with the scripts that `make` uses.

# As with NVIDIA's project, the first NVTX of a build serves all of it.
if(TARGET nvtx3-c)
  include("${CMAKE_CURRENT_LIST_DIR}/vendored-install.cmake")
  return()
endif()

if(NOT CMAKE_SYSTEM_NAME MATCHES "Linux")
  message(FATAL_ERROR "nvtxide builds only for Linux, and not for ${CMAKE_SYSTEM_NAME}.")
endif()
get_filename_component(source "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)
if(CMAKE_CURRENT_BINARY_DIR STREQUAL source)
  message(FATAL_ERROR "Building here would overwrite nvtxide's Makefile. Name a build folder with -B.")
endif()
set(tree "${CMAKE_CURRENT_BINARY_DIR}/tree")

option(NVTX3_INSTALL "Install the package nvtx3 along with the enclosing project" OFF)
find_program(NVTXIDE_CARGO cargo DOC "The cargo that builds nvtxide" NO_CMAKE_FIND_ROOT_PATH)
set(NVTXIDE_CARGO_TARGET_DIR "${CMAKE_CURRENT_BINARY_DIR}/cargo" CACHE PATH "Where cargo builds")
set(NVTXIDE_RUST_TARGET "" CACHE STRING "Rust's name for the platform of a cross build")

set(environment "CARGO_TARGET_DIR=${NVTXIDE_CARGO_TARGET_DIR}")
if(NVTXIDE_CARGO)
  list(APPEND environment "CARGO=${NVTXIDE_CARGO}")
endif()
if(NVTXIDE_RUST_TARGET)
  list(APPEND environment "CARGO_BUILD_TARGET=${NVTXIDE_RUST_TARGET}")
endif()
# The scripts pass gcc's options, which vendors' compilers may not take.
set(compiler cc)
if(CMAKE_C_COMPILER_ID MATCHES "^(GNU|Clang)$")
  set(compiler "\"${CMAKE_C_COMPILER}\" ${CMAKE_C_COMPILER_ARG1}")
  if(CMAKE_C_COMPILER_TARGET AND CMAKE_C_COMPILER_ID STREQUAL "Clang")
    string(APPEND compiler " --target=${CMAKE_C_COMPILER_TARGET}")
  endif()
  if(CMAKE_SYSROOT)
    string(APPEND compiler " \"--sysroot=${CMAKE_SYSROOT}\"")
  endif()
endif()
list(APPEND environment "CC=${compiler}")
set(run "${CMAKE_COMMAND}" -E env ${environment} bash)

function(nvtxide_run_now script)
  execute_process(COMMAND ${run} "${source}/scripts/${script}" ${ARGN} RESULT_VARIABLE failed ERROR_VARIABLE reason)
  if(failed)
    message(FATAL_ERROR "${reason}")
  endif()
endfunction()
nvtxide_run_now(check-rust.sh)
nvtxide_run_now(build-headers.sh "${tree}")
file(GLOB_RECURSE copied "${source}/c/include/*" "${source}/cmake/*")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${copied})

file(GLOB_RECURSE inputs "${source}/src/*" "${source}/crates/*.rs" "${source}/scripts/*.sh")
set(object "${CMAKE_CURRENT_BINARY_DIR}/nvtxide.o")
add_custom_command(
  OUTPUT "${object}"
  BYPRODUCTS "${tree}/lib/libnvtxide.so.1"
  COMMAND ${run} "${source}/scripts/build-library.sh" "${tree}/lib"
  COMMAND "${CMAKE_AR}" x "${tree}/lib/libnvtxide.a"
  DEPENDS ${inputs} "${source}/Cargo.toml" "${source}/Cargo.lock"
  COMMENT "Building nvtxide with cargo"
  VERBATIM)

# A library of this build and not an imported one, so that projects can install and export it.
add_library(nvtx3-c STATIC "${object}")
# NVIDIA's project, if it is added later, reads VERSION and warns about an older one.
include("${tree}/lib/cmake/nvtx3/nvtx3-config-version.cmake")
set_target_properties(nvtx3-c PROPERTIES OUTPUT_NAME nvtxide LINKER_LANGUAGE C VERSION ${PACKAGE_VERSION})
set_property(TARGET nvtx3-c PROPERTY NVTXIDE_TREE_TO_INSTALL "${tree}")
target_link_libraries(nvtx3-c INTERFACE -lpthread -ldl)
add_library(nvtx3-cpp INTERFACE)
target_link_libraries(nvtx3-cpp INTERFACE nvtx3-c)
add_library(nvtx3::nvtx3-c ALIAS nvtx3-c)
add_library(nvtx3::nvtx3-cpp ALIAS nvtx3-cpp)

if(NOT TARGET nvtxide::static)
  add_library(nvtxide::static ALIAS nvtx3-c)
  include("${tree}/lib/cmake/nvtxide/nvtxide-config.cmake")
  add_dependencies(nvtxide::shared nvtx3-c)
endif()

if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  install(DIRECTORY "${tree}/" DESTINATION . USE_SOURCE_PERMISSIONS)
else()
  include("${CMAKE_CURRENT_LIST_DIR}/vendored-install.cmake")
endif()

if(NOT CMAKE_INSTALL_INCLUDEDIR)
  set(CMAKE_INSTALL_INCLUDEDIR include)
endif()
target_include_directories(nvtx3-c INTERFACE
  "$<BUILD_INTERFACE:${source}/c/include>" "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
