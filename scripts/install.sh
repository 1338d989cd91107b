#!/usr/bin/env bash
# Builds everything and installs the tree into a folder.
# usage: install.sh FOLDER
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
tree=$1

"$root/scripts/build-library.sh" "$tree/lib"

header_only=$tree/share/nvtxide/header-only
mkdir -p "$tree/include" "$header_only"
cp -R "$root/include/." "$tree/include"
cp -R "$root"/include/nvtx3 "$root"/include/nvToolsExt*.h "$header_only"
echo '#define NVTXIDE_HEADER_ONLY 1' >>"$header_only/nvtx3/nvtxDetail/nvtxideMode.h"

"${CARGO:-cargo}" build --manifest-path "$root/Cargo.toml" --locked --release --package nvtxide-cli
install -D -m 755 "${CARGO_TARGET_DIR:-$root/target}/${CARGO_BUILD_TARGET:-}/release/nvtxide" "$tree/bin/nvtxide"
