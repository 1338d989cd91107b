# The trace reader for C++. A vendored build does not have it.
if(EXISTS "${nvtxide_PREFIX}/lib/libnvtxide_trace.so.1")
  nvtxide_import(nvtxide::trace SHARED libnvtxide_trace.so.1)
  set_target_properties(nvtxide::trace PROPERTIES INTERFACE_COMPILE_FEATURES cxx_std_17)
endif()
