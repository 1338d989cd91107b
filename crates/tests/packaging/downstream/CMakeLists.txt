# Uses what the project in ../rapids exports.
cmake_minimum_required(VERSION 3.18)
project(consumer C CXX)

find_package(nvtx3 REQUIRED)
find_package(step REQUIRED)
add_executable(app_cpp ../call_step.cpp)
target_link_libraries(app_cpp step::step)
add_executable(app ../app.c)
target_link_libraries(app step::step)
