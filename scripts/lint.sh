#!/usr/bin/env bash
# Runs the formatters, linters and type checkers of every language in the project.
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/fetch-deps.sh linters
tools=.deps/linters/python

# sources PATTERN...
sources() { git ls-files -z --cached --others --exclude-standard -- "$@"; }

"${CARGO:-cargo}" fmt --all --check
"${CARGO:-cargo}" clippy --locked --workspace --all-targets -- -D warnings
cp Cargo.lock crates/tests/fuzz/
for manifest in crates/tests/fuzz/Cargo.toml crates/tests/loom/Cargo.toml; do
    "${CARGO:-cargo}" fmt --check --manifest-path "$manifest"
    "${CARGO:-cargo}" clippy --manifest-path "$manifest" --target-dir target --all-targets -- -D warnings
done

sources '*.sh' .ci/run | xargs -0 "$tools/bin/shellcheck" --external-sources

# Generated headers are checked by their drift test, and by compiling them with warnings denied.
sources '*.c' '*.cpp' '*.cu' '*.h' '*.hpp' |
    xargs -0 grep --files-without-match --null 'Generated with cbindgen' |
    xargs -0 "$tools/clang_format/data/bin/clang-format" --dry-run --Werror

for script in scripts/lint-*.sh; do "$script"; done
