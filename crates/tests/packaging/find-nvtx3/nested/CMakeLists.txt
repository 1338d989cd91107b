# What the package of a RAPIDS library does when it is found.
find_package(nvtx3 3.2.0 REQUIRED)
set_target_properties(nvtx3-c nvtx3-cpp PROPERTIES IMPORTED_GLOBAL TRUE)
