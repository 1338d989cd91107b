# shellcheck shell=bash
# PyPI's PyTorch, 3 GB with its CUDA libraries. It emits ranges with no GPU too, unlike the CPU builds.
from_pypi python torch==2.16.0 numpy
