# shellcheck shell=bash
# PaddlePaddle's GPU build, which opens libnvToolsExt.so by name and emits ranges with no GPU.
from_pypi python paddlepaddle-gpu==2.6.2 setuptools
