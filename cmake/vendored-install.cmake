# Installs the package nvtx3 along with the enclosing project. Of several projects in a build that
# vendor nvtxide, any may be the first to ask for that.

get_target_property(tree nvtx3-c NVTXIDE_TREE_TO_INSTALL)
if(NOT NVTX3_INSTALL OR NOT tree)
  return()
endif()
set_property(TARGET nvtx3-c PROPERTY NVTXIDE_TREE_TO_INSTALL "")

include(GNUInstallDirs)
set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/nvtx3")
set(package_files "${tree}/lib/cmake/nvtx3/nvtx3-config.cmake" "${tree}/lib/cmake/nvtx3/nvtx3-config-version.cmake")
install(DIRECTORY "${tree}/include/" TYPE INCLUDE)
install(TARGETS nvtx3-c nvtx3-cpp EXPORT nvtx3-targets)
install(EXPORT nvtx3-targets NAMESPACE nvtx3:: DESTINATION "${package_folder}")
install(FILES ${package_files} DESTINATION "${package_folder}")

# The build folder is a package too, for projects that export their own.
export(EXPORT nvtx3-targets NAMESPACE nvtx3:: FILE nvtx3-targets.cmake)
file(COPY ${package_files} DESTINATION "${CMAKE_CURRENT_BINARY_DIR}")
