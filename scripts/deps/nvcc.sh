# shellcheck shell=bash
# NVIDIA's CUDA compiler. It uses the system's host compiler.
from_conda_forge env --no-deps cuda-{nvcc,nvvm,crt}-tools=13.2.51 cuda-nvcc-dev_linux-64=13.2.51
ln -s ../../nvvm env/targets/x86_64-linux/nvvm
