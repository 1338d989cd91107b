cmake_minimum_required(VERSION 3.18)
project(consumer C CXX)

foreach(unserved 2.0 3.99 4.0)
  find_package(nvtx3 ${unserved} CONFIG QUIET)
  if(nvtx3_FOUND)
    message(FATAL_ERROR "nvtx3 ${nvtx3_VERSION} must not serve a request for ${unserved}")
  endif()
endforeach()

add_subdirectory(nested)
add_executable(short_name ../step.cpp ../call_step.cpp)
target_link_libraries(short_name nvtx3-cpp)

find_package(nvtx3 3.1 CONFIG REQUIRED)
add_executable(app ../app.c)
target_link_libraries(app nvtx3::nvtx3-c)
add_executable(app_cpp ../step.cpp ../call_step.cpp)
target_link_libraries(app_cpp nvtx3::nvtx3-cpp)
