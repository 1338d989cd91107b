#!/usr/bin/env bash
# Fuzzes the reader, the statistics and the exporters. The corpus grows in build/fuzz/, where an
# input that fails is kept too.
# usage: fuzz.sh [SECONDS]
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/fetch-deps.sh extra-fuzz
work=$PWD/build/fuzz
mkdir -p "$work/corpus"
# The same versions as the command is built with.
cp Cargo.lock crates/tests/fuzz/

# The target lays out the blocks itself, so the seeds do without the padding.
for sample in crates/reader/samples/*/*.nvtxide; do
    perl -0777 -pe 's/\0{200,}/"\0" x 200/ge' "$sample" >"$work/corpus/$(basename "$sample")"
done

# This code forbids `unsafe`, so it needs no sanitizer, and hence no nightly Rust.
PATH=$PWD/.deps/extra-fuzz/bin:$PATH "${CARGO:-cargo}" fuzz run --fuzz-dir crates/tests/fuzz --sanitizer none --codegen-units 16 \
    --target-dir "$work/target" read_trace "$work/corpus" -- -max_total_time="${1:-300}" \
    -max_len=16384 -timeout=20 -rss_limit_mb=500 -artifact_prefix="$work/"
