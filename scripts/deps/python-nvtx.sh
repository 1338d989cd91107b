# shellcheck shell=bash
# PyPI's nvtx, with the C that its build compiles against NVTX's headers. Releases 0.2.16 and 0.2.17
# have the same source. Its writer takes batches as NumPy arrays.
from_pypi python --no-deps nvtx==0.2.17 numpy==2.2.6
from_pypi cython --no-deps Cython==3.1.6
PYTHONPATH=cython python3 -m cython -3 python/nvtx/_lib/*.pyx
