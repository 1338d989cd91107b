# Installs the package nvtx3 along with the enclosing project. Of several projects in a build that
# vendor nvtxide, any may be the first to ask for that.

get_property(source GLOBAL PROPERTY NVTXIDE_SOURCE_TO_INSTALL)
get_property(tree GLOBAL PROPERTY NVTXIDE_TREE_TO_INSTALL)
if(NOT NVTX3_INSTALL OR NOT source)
  return()
endif()
set_property(GLOBAL PROPERTY NVTXIDE_SOURCE_TO_INSTALL "")

include(GNUInstallDirs)
install(DIRECTORY "${source}/c/include/" TYPE INCLUDE)
install(FILES "${source}/LICENSE" DESTINATION "${CMAKE_INSTALL_DATADIR}/nvtxide")
if(tree)
  file(GLOB notices "${tree}/share/nvtxide/*NOTICES*")
  install(FILES ${notices} DESTINATION "${CMAKE_INSTALL_DATADIR}/nvtxide")
  install(FILES "${tree}/lib/libnvtxide.a" TYPE LIB)
  set(folder "${CMAKE_INSTALL_LIBDIR}")
  if(NOT IS_ABSOLUTE "${folder}")
    set(folder "$<INSTALL_PREFIX>/${folder}")
  endif()
  nvtxide_archive_link_line("${folder}/libnvtxide.a" archive)
  foreach(item IN LISTS archive)
    set_property(TARGET nvtx3-c APPEND PROPERTY INTERFACE_LINK_LIBRARIES "$<INSTALL_INTERFACE:${item}>")
  endforeach()
endif()

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/nvtx3")
set(package_files nvtx3-config.cmake nvtx3-config-version.cmake same-major-version.cmake)
list(TRANSFORM package_files PREPEND "${source}/cmake/nvtx3/")
install(TARGETS nvtx3-c nvtx3-cpp EXPORT nvtx3-targets)
install(EXPORT nvtx3-targets NAMESPACE nvtx3:: DESTINATION "${package_folder}")
install(FILES ${package_files} DESTINATION "${package_folder}")

# The build folder is a package too, for projects that export their own.
export(EXPORT nvtx3-targets NAMESPACE nvtx3:: FILE nvtx3-targets.cmake)
file(COPY ${package_files} DESTINATION "${CMAKE_CURRENT_BINARY_DIR}" NO_SOURCE_PERMISSIONS)
