# shellcheck shell=bash
# For torchrun alone, which needs no GPU.
from_conda_forge env pytorch-cpu
