# A static library that keeps NVTX out of its export, as cuDF does. With USE_IT, its user.
cmake_minimum_required(VERSION 3.18)
project(step CXX)

if(USE_IT)
  find_package(step REQUIRED)
  add_executable(app ../call_step.cpp)
  target_link_libraries(app step)
  return()
endif()

find_package(nvtx3 CONFIG REQUIRED)
add_library(step STATIC ../step.cpp)
target_link_libraries(step PRIVATE $<BUILD_INTERFACE:nvtx3::nvtx3-cpp> ${CMAKE_DL_LIBS})
install(TARGETS step EXPORT step)
install(EXPORT step FILE step-config.cmake DESTINATION lib/cmake/step)
