#!/usr/bin/env bash
# Runs clang-tidy on the shipped headers and the examples. Test programs misbehave on purpose.
set -euo pipefail
cd "$(dirname "$0")/.."

clang-tidy --quiet examples/*.c -- -Ic/include
clang-tidy --quiet c/include/nvtx3/nvtx3.hpp c/include/nvtxide/* -- -xc++ -std=c++17 -Ic/include
