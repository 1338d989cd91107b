#!/usr/bin/env bash
# Builds the whole tree into a folder.
# usage: build-tree.sh TREE [--no-symlinks]
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

"$root/scripts/build-headers.sh" "$1"
"$root/scripts/build-library.sh" "$1/lib" "${@:2}"
"$root/scripts/build-cpp-reader.sh" "$1/lib" "${@:2}"

compile --package nvtxide-cli --bin nvtxide --release -- "${link_flags[@]}"
install -D -m 755 "$built/release/nvtxide" "$work/bin/nvtxide"
compile --package nvtxide-preload --lib --profile preload -- "${link_flags[@]}"
install -D -m 755 "$built/preload/libnvtxide_preload.so" "$work/lib/nvtxide/libnvtxide_preload.so"
publish "$work" "$1"
