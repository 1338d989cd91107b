#!/usr/bin/env bash
# Builds the tree with the oldest Rust that Cargo.toml names, and runs the C tests on it.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"
cd "$root"
out=$root/build/oldest-rust
oldest=$root/.deps/extra-oldest-rust/env/bin/cargo

scripts/fetch-deps.sh extra-oldest-rust compilers nsys nvidia
[[ $("$oldest" --version) == "cargo $(manifest_value rust-version)."* ]] ||
    die "scripts/deps/extra-oldest-rust.sh must fetch the rust-version of Cargo.toml."
env -u RUSTC CARGO="$oldest" CARGO_TARGET_DIR="$out/cargo" scripts/build-tree.sh "$out/prefix"
NVTXIDE_TEST_PREFIX=$out/prefix "$cargo" test --locked --release --package nvtxide-tests --test suite c_api::
