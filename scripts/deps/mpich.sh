# shellcheck shell=bash
# Only its launcher is used. This build needs no library but the system's.
from_pypi env --no-deps mpich==4.3.2
