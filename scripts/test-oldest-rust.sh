#!/usr/bin/env bash
# Builds the tree with the oldest Rust that Cargo.toml names, and runs the C tests on it.
set -euo pipefail
cd "$(dirname "$0")/.."
out=$PWD/build/oldest-rust
oldest=$PWD/.deps/extra-oldest-rust/env/bin

scripts/fetch-deps.sh extra-oldest-rust compilers nsys nvidia
if ! grep -q "^rust-version = \"$("$oldest/cargo" --version | grep -oP '^cargo \K\d+\.\d+')\"" Cargo.toml; then
    echo "scripts/deps/extra-oldest-rust.sh must fetch the rust-version of Cargo.toml." >&2
    exit 1
fi
RUSTC=$oldest/rustc CARGO_TARGET_DIR=$out/cargo "$oldest/cargo" xtask tree "$out/prefix"
NVTXIDE_TEST_PREFIX=$out/prefix "${CARGO:-cargo}" test --locked --release --package nvtxide-tests --test suite c_api::
