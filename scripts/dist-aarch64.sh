#!/usr/bin/env bash
# Cross-builds the packages of `make dist` for aarch64, on x86-64.
# usage: dist-aarch64.sh FOLDER
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
"$root/scripts/fetch-deps.sh" extra-aarch64
tools=$root/.deps/extra-aarch64

# A target folder of its own: another release of Rust would rebuild the shared build scripts.
PATH=$tools/env/bin:$PATH CARGO=$tools/env/bin/cargo CARGO_TARGET_DIR=$root/build/aarch64/cargo \
    CC=aarch64-linux-gnu-gcc NVTXIDE_SYSROOT=$tools/sysroot cargo xtask dist "$1"
