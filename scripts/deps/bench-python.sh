# shellcheck shell=bash
from_pypi python --no-deps nvtx==0.2.17
