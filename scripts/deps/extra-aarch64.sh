# shellcheck shell=bash
# What cross-builds for aarch64 and runs the result, and NVIDIA's libraries for it.
from_system qemu-aarch64-static:qemu-user-static aarch64-linux-gnu-g++:g++-aarch64-linux-gnu \
    aarch64-linux-gnu-gfortran:gfortran-aarch64-linux-gnu
from_conda_forge env --no-deps rust=1.94.0 rust-std-{x86_64,aarch64}-unknown-linux-gnu=1.94.0 \
    sysroot_linux-aarch64=2.28
ln -s env/aarch64-conda-linux-gnu/sysroot sysroot
from_pypi nvidia/13.5 --no-deps --platform manylinux_2_28_aarch64 --platform manylinux2014_aarch64 nvidia-nvtx==13.5.76
from_pypi nvidia/12.8 --no-deps --platform manylinux2014_aarch64 nvidia-nvtx-cu12==12.8.90
