# Builds the Rust library while CMake configures. Only then is it known whether it can be built, and
# a project may install or export NVTX without building anything.

find_program(NVTXIDE_CARGO cargo DOC "The cargo that builds nvtxide" NO_CMAKE_FIND_ROOT_PATH)
set(NVTXIDE_CARGO_TARGET_DIR "${CMAKE_CURRENT_BINARY_DIR}/cargo" CACHE PATH "Where cargo builds")
set(NVTXIDE_RUST_TARGET "" CACHE STRING "Rust's name for the platform of a cross build")

include("${CMAKE_CURRENT_LIST_DIR}/nvtxide/link-line.cmake")

# Sets `obstacle` to why NVTXIDE_CARGO cannot build the source, or to nothing.
function(nvtxide_check_cargo source obstacle)
  file(STRINGS "${source}/Cargo.toml" oldest REGEX "^rust-version = ")
  string(REGEX MATCH "[0-9.]+" oldest "${oldest}")
  set(${obstacle} "" PARENT_SCOPE)
  if(NOT NVTXIDE_CARGO)
    set(${obstacle} "cargo was not found, and the library needs Rust ${oldest}" PARENT_SCOPE)
    return()
  endif()
  execute_process(COMMAND "${NVTXIDE_CARGO}" --version WORKING_DIRECTORY "${source}" OUTPUT_VARIABLE found ERROR_QUIET)
  if(NOT found MATCHES "^cargo ([0-9.]+)")
    set(${obstacle} "${NVTXIDE_CARGO} does not run, and the library needs Rust ${oldest}" PARENT_SCOPE)
  elseif(CMAKE_MATCH_1 VERSION_LESS oldest)
    set(${obstacle} "${NVTXIDE_CARGO} is ${CMAKE_MATCH_1}, and the library needs Rust ${oldest}" PARENT_SCOPE)
  endif()
endfunction()

# Sets `result` to the variables that tell the xtask about this build.
function(nvtxide_xtask_environment result)
  # The xtask passes gcc's options, which vendors' compilers may not take.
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
  set(environment --unset=CARGO_BUILD_TARGET --unset=MAKEFLAGS "CC=${compiler}" CARGO_TERM_COLOR=never
    "CARGO_TARGET_DIR=${NVTXIDE_CARGO_TARGET_DIR}" "NVTXIDE_RUST_TARGET=${NVTXIDE_RUST_TARGET}")
  get_filename_component(folder "${NVTXIDE_CARGO}" DIRECTORY)
  if(EXISTS "${folder}/rustc" AND NOT DEFINED ENV{RUSTC})
    list(APPEND environment "RUSTC=${folder}/rustc")
  endif()
  set(${result} "${environment}" PARENT_SCOPE)
endfunction()

# Builds the library into `tree`. Sets `obstacle` to why that is not possible, or to nothing.
function(nvtxide_build_library source tree obstacle)
  if(NOT CMAKE_SYSTEM_NAME MATCHES "Linux" OR NOT CMAKE_SIZEOF_VOID_P EQUAL 8)
    set(${obstacle} "there is no library for this ${CMAKE_SYSTEM_NAME} target" PARENT_SCOPE)
    return()
  endif()
  nvtxide_check_cargo("${source}" unfit)
  set(${obstacle} "${unfit}" PARENT_SCOPE)
  if(unfit)
    return()
  endif()

  set(log "${CMAKE_CURRENT_BINARY_DIR}/nvtxide-build.log")
  nvtxide_xtask_environment(environment)
  execute_process(
    COMMAND "${CMAKE_COMMAND}" -E env ${environment} "${NVTXIDE_CARGO}" xtask tree "${tree}" --library-only --notices
    WORKING_DIRECTORY "${source}" RESULT_VARIABLE failed OUTPUT_VARIABLE output ERROR_VARIABLE output)
  if(NOT failed)
    # The project's own flags and linker may be for a platform that its compiler does not name.
    set(program "${CMAKE_CURRENT_BINARY_DIR}/nvtxide-links.c")
    file(WRITE "${program}" "int main(void) { return 0; }\n")
    nvtxide_archive_link_line("${tree}/lib/libnvtxide.a" archive)
    try_compile(NVTXIDE_LINKS "${CMAKE_CURRENT_BINARY_DIR}" "${program}" LINK_LIBRARIES ${archive} OUTPUT_VARIABLE linking)
    if(NOT NVTXIDE_LINKS)
      set(failed TRUE)
      string(APPEND output "${linking}")
    endif()
  endif()
  file(WRITE "${log}" "${output}")
  if(failed)
    set(${obstacle} "the library did not build for this target (see ${log})" PARENT_SCOPE)
  endif()

  file(GLOB_RECURSE inputs "${source}/c/include/*" "${source}/cmake/*" "${source}/src/*" "${source}/crates/*.rs")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${inputs} "${source}/Cargo.lock")
endfunction()
