# shellcheck shell=bash
# A CUDA toolkit that compiles and links, with NVIDIA's nvtx3/ in its include folder.
from_conda_forge env --no-deps cuda-{nvcc,nvvm,crt}-tools=13.2.51 cuda-{nvcc,crt}-dev_linux-64=13.2.51 \
    cuda-cudart{,-dev,-static}_linux-64=13.2 cuda-cccl_linux-64=13.2
ln -s ../../nvvm env/targets/x86_64-linux/nvvm
from_pypi nvtx --no-deps nvidia-nvtx==13.4.92
mv nvtx/nvidia/cu13/include/nvtx3 env/targets/x86_64-linux/include
