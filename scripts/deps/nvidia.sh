# shellcheck shell=bash
# NVIDIA's NVTX releases, the reference for every differential test, and the CUDA headers.
from_pypi 13.4 --no-deps nvidia-nvtx==13.4.92
from_pypi 12.9 --no-deps nvidia-nvtx-cu12==12.9.79
from_pypi 12.8 --no-deps nvidia-nvtx-cu12==12.8.90
from_pypi cuda --no-deps 'nvidia-cuda-runtime==13.*' 'nvidia-cuda-crt==13.*'
