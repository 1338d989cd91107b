# The release of NVTX whose API the headers offer. rapids-cmake accepts none older than its own pin.
set(PACKAGE_VERSION 3.6.0)
include("${CMAKE_CURRENT_LIST_DIR}/same-major-version.cmake")
