# shellcheck shell=bash
# The NVTX release that nvtxide matches.
from_pypi 13.5 --no-deps nvidia-nvtx==13.5.76
