#!/usr/bin/env bash
# The long runs: the robustness tests at full size, loom, and the reader's fuzzer.
# usage: stress.sh [FUZZ_SECONDS]
set -euo pipefail
cd "$(dirname "$0")/.."
cargo=${CARGO:-cargo}

scripts/fetch-deps.sh checkers compilers nvidia
STRESS=1 "$cargo" test --locked --release --workspace --exclude nvtxide-xtask --test suite -- \
    recorder::robustness:: --include-ignored
STRESS=1 "$cargo" test --locked --manifest-path crates/tests/loom/Cargo.toml --target-dir target
scripts/fuzz.sh "${1:-30}"
