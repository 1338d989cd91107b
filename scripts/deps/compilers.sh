# shellcheck shell=bash
from_system g++:g++ clang++:clang gfortran:gfortran /usr/include/CL/cl.h:opencl-headers
