# shellcheck shell=bash
# Enough of a CUDA toolkit without libnvToolsExt for CMake's FindCUDAToolkit to accept it.
from_conda_forge toolkit --no-deps cuda-nvcc-tools=13.2.51 cuda-cudart{,-dev,-static}_linux-64=13.2 cuda-cccl_linux-64=13.2
(cd toolkit && ln -s targets/*/{include,lib} .)
