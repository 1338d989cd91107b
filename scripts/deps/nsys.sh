# shellcheck shell=bash
# Nsight Compute carries a working Nsight Systems.
from_conda_forge env --no-deps nsight-compute=2026.1
ln -s env/nsight-compute-*/host/target-linux-x64 bin
