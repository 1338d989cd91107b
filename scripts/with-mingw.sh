#!/usr/bin/env bash
# Runs a command in the environment that builds for Windows, with mingw.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/fetch-deps.sh extra-wine
if [ ! -d "$(rustc --print target-libdir --target x86_64-pc-windows-gnu)" ]; then
    scripts/fetch-deps.sh extra-windows-rust
    export CARGO=$PWD/.deps/extra-windows-rust/env/bin/cargo
    export RUSTC=${CARGO%/*}/rustc
fi
export CC=x86_64-w64-mingw32-gcc CARGO_TARGET_DIR=$PWD/build/windows/cargo
exec "$@"
