#!/usr/bin/env bash
# Writes the part of the tree that needs no compiler: headers, and CMake and pkg-config files.
# usage: build-headers.sh TREE
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"
# The release of NVTX whose API the headers offer. rapids-cmake accepts none older than its own pin.
nvtx_version=3.6.0

# The source may be read-only.
copy() { cp -R --no-preserve=mode "$@"; }

header_only=$work/share/nvtxide/header-only
mkdir -p "$header_only" "$work"/lib/{cmake,pkgconfig}
copy "$root/LICENSE" "$work/share/nvtxide"
copy "$root/c/include" "$work"
copy "$root"/c/include/nvtx{,w}3 "$root"/c/include/nvToolsExt*.h "$header_only"
mkdir "$header_only/nvtxide"
copy "$root/c/include/nvtxide/control.h" "$header_only/nvtxide"
echo '#define NVTXIDE_HEADER_ONLY 1' >>"$header_only/nvtx3/nvtxDetail/nvtxideMode.h"

copy "$root"/cmake/{nvtx3,nvtxide} "$work/lib/cmake"
# fill TEMPLATE VERSION PATH_IN_LIB
fill() { sed "s/@VERSION@/$2/" "$root/cmake/$1" >"$work/lib/$3"; }
fill config-version.cmake.in "$nvtx_version" cmake/nvtx3/nvtx3-config-version.cmake
fill config-version.cmake.in "$version" cmake/nvtxide/nvtxide-config-version.cmake
fill nvtxide.pc.in "$version" pkgconfig/nvtxide.pc

publish "$work" "$1"
