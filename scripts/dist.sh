#!/usr/bin/env bash
# Builds the binary tarball, the wheel and the source tarball into a folder.
# usage: dist.sh FOLDER
# NVTXIDE_SYSROOT holds the oldest C library that they are to run on, by default glibc 2.28.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"
out=$work/dist
mkdir "$out"

if [ -z "${NVTXIDE_SYSROOT:-}" ]; then
    "$root/scripts/fetch-deps.sh" glibc
    export NVTXIDE_SYSROOT=$root/.deps/glibc/sysroot
fi
NVTXIDE_SYSROOT=$(realpath "$NVTXIDE_SYSROOT")
glibc=2.$(awk '$1 == "#define" && $2 == "__GLIBC_MINOR__" { print $3 }' "$NVTXIDE_SYSROOT/usr/include/features.h")

# A symbol's version is chosen when linking, so what `make` compiled serves here too. The exception
# is C code under the headers of glibc 2.38 and later, which give strtol and scanf new names.
if ! is_older "$(getconf GNU_LIBC_VERSION | cut -d' ' -f2)" 2.38; then
    export CFLAGS="-isystem $NVTXIDE_SYSROOT/usr/include ${CFLAGS:-}"
fi

name=nvtxide-$version-linux-$machine
"$root/scripts/build-tree.sh" "$work/$name"
python3 "$root/python/notices.py" "$work/$name"
needed=$(find "$work/$name"/{bin,lib} -type f -executable -exec readelf --version-info {} + |
    grep -oP 'Name: GLIBC_\K[0-9.]+' | sort --version-sort | tail -n 1)
if is_older "$glibc" "$needed"; then die "the build needs glibc $needed, and not the $glibc of its sysroot."; fi
tar -C "$work" --sort=name --owner=0 --group=0 --gzip --create "$name" >"$out/$name.tar.gz"

NVTXIDE_WHEEL_PLATFORM=manylinux_${glibc/./_}_$machine python3 -m pip wheel --quiet --no-deps --wheel-dir "$out" "$root"

"$root/scripts/pack-source.sh" "$out" >/dev/null

publish "$out" "$1"
for package in "$out"/*; do echo "$1/${package##*/}"; done
