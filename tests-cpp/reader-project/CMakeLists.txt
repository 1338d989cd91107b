cmake_minimum_required(VERSION 3.18)
project(count_steps CXX)

find_package(nvtxide REQUIRED)
add_executable(count_steps count_steps.cpp)
target_link_libraries(count_steps nvtxide::shared nvtxide::trace)
