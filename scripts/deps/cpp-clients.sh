# shellcheck shell=bash
# Real C++ libraries whose headers use nvtx3.hpp.
from_pypi cccl --no-deps nvidia-cuda-cccl==13.3.5.0.6
from_pypi rmm --no-deps librmm-cu12==26.10.0
