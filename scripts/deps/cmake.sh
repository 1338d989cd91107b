# shellcheck shell=bash
# The oldest CMake that nvtxide supports, the newest, and what else consumers build with.
from_system git:git ninja:ninja-build pkg-config:pkg-config
from_pypi oldest --no-deps cmake==3.18.4.post1
from_pypi newest --no-deps cmake==4.5.2
