#!/usr/bin/env bash
# Checks that the source compiles for the systems that the tests do not run on.
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/fetch-deps.sh compilers cross-rust windows-headers

# check TARGET PACKAGE_FLAG...
check() (
    export PATH=$PWD/.deps/cross-rust/env/bin:$PATH CARGO_TARGET_DIR=build/platforms
    # Nothing is linked, so the crates that would compile C are told that their library is there.
    export LIBSQLITE3_SYS_USE_PKG_CONFIG=1 SQLITE3_LIB_DIR=/ SQLITE3_NO_PKG_CONFIG=1
    cargo check --quiet --locked --config "target.$1.zstd.rustc-link-lib=[]" --target "$@"
    cargo clippy --quiet --locked --target "$1" --package nvtxide-os -- -D warnings
)
check x86_64-pc-windows-msvc --package nvtxide --package nvtxide-cli
check aarch64-apple-darwin --package nvtxide-cli

# The headers' branches for MSVC.
system=.deps/windows-headers
as_msvc=(--target=x86_64-pc-windows-msvc -fms-extensions -fms-compatibility -fms-compatibility-version=19.29
    -fgnuc-version=12 -include tests-c/windows/as_msvc.h -idirafter "$system/c"
    -Wall -Wextra -Werror -Ic/include -fsyntax-only)
for source in tests-c/windows/every_header.c tests-cpp/payload_helper.c; do
    clang "${as_msvc[@]}" "$source"
done
clang++ "${as_msvc[@]}" -std=gnu++17 -isystem "$system/cpp" -isystem "$system/cpp/x86_64-w64-mingw32" \
    tests-cpp/whole_api.cpp
