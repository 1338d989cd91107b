# Gets NVTX as CPM does with rapids-cmake's arguments, and exports a library that needs it.
cmake_minimum_required(VERSION 3.18)
project(step CXX)

if(EARLIER_COPY)
  add_subdirectory("${EARLIER_COPY}" earlier)
endif()

include(FetchContent)
FetchContent_Declare(nvtx3 GIT_REPOSITORY "${NVTX_URL}" GIT_TAG main GIT_SHALLOW ON SOURCE_SUBDIR c)
if(NOT EXPORT_IT_OURSELVES)
  set(NVTX3_INSTALL ON)
endif()
FetchContent_MakeAvailable(nvtx3)

# What releases of rapids-cmake do that predate NVTX3_INSTALL.
if(EXPORT_IT_OURSELVES)
  install(TARGETS nvtx3-c nvtx3-cpp EXPORT nvtx3-targets)
  install(DIRECTORY "${nvtx3_SOURCE_DIR}/c/include/" TYPE INCLUDE)
  install(EXPORT nvtx3-targets NAMESPACE nvtx3:: FILE nvtx3-config.cmake DESTINATION lib/cmake/nvtx3)
  export(EXPORT nvtx3-targets NAMESPACE nvtx3:: FILE nvtx3-config.cmake)
endif()

add_library(step STATIC ../step.cpp)
target_link_libraries(step PUBLIC nvtx3::nvtx3-cpp)
install(TARGETS step EXPORT step-targets)
install(EXPORT step-targets NAMESPACE step:: FILE step-config.cmake DESTINATION lib/cmake/step)
export(EXPORT step-targets NAMESPACE step:: FILE step-config.cmake)
