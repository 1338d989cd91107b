# shellcheck shell=bash
# The oldest C library that the packages run on, and an unwinder that runs on it.
platform=$(uname -m | sed s/x86_64/64/)
from_conda_forge env --no-deps "sysroot_linux-$platform=2.28" "kernel-headers_linux-$platform=4.18" libgcc=14
ln -s env/*-conda-linux-gnu/sysroot sysroot
