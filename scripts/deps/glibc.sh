# shellcheck shell=bash
# The oldest C library that the packages run on, and an unwinder that runs on it.
platform=$(uname -m)
from_conda_forge env --no-deps "sysroot_linux-${platform/x86_64/64}=2.28" libgcc=14
ln -s env/*-conda-linux-gnu/sysroot sysroot
