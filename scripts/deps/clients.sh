# shellcheck shell=bash
# Prebuilt programs that carry NVIDIA's header-only NVTX.
from_pypi python --no-deps nvtx==0.2.17
from_pypi nccl --no-deps nvidia-nccl-cu12==2.21.5
