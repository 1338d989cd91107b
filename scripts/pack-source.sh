#!/usr/bin/env bash
# Packs the files that git tracks, and every crate that they need, into a tarball that builds
# offline. Prints its name.
# usage: pack-source.sh FOLDER
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"
name=nvtxide-$version
source=$work/$name
mkdir -p "$source/.cargo" "$1"

require_rust
git -C "$root" ls-files --error-unmatch Cargo.toml >/dev/null || die "packing the source needs a git checkout."
git -C "$root" ls-files -z | tar -C "$root" --null --files-from=- --create | tar -C "$source" --extract
(cd "$source" && "$cargo" vendor --locked vendor >>.cargo/config.toml 2>"$work/log") || die "$(<"$work/log")"

tar -C "$work" --sort=name --owner=0 --group=0 --mode=a+rX --gzip --create "$name" >"$1/$name-source.tar.gz"
echo "$name-source.tar.gz"
