#!/usr/bin/env bash
# Builds the whole tree into a folder.
# usage: build-tree.sh TREE [--no-symlinks]
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

"$root/scripts/build-headers.sh" "$1"
"$root/scripts/build-library.sh" "$1/lib" "${@:2}"

compile --package nvtxide-cli --bin nvtxide --release --
install -D -m 755 "$built/release/nvtxide" "$work/bin/nvtxide"
publish "$work" "$1"
