# shellcheck shell=bash
from_system mpirun:openmpi-bin
