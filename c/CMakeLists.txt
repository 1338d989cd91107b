# NVIDIA's repository keeps its CMake project and headers in c/, so that is where users look.
cmake_minimum_required(VERSION 3.18...4.0)
project(nvtxide LANGUAGES C)
include(../cmake/vendored.cmake)
