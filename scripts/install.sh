#!/usr/bin/env bash
# Copies a built tree to $DESTDIR$PREFIX. It needs no Rust.
# usage: install.sh TREE
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

# Not every shell expands the tilde in `make install PREFIX=~/nvtxide`.
destination=${DESTDIR:-}${PREFIX/#\~\//~/}
[ -n "$destination" ] || die "PREFIX is empty."
publish "$1" "$destination"
echo "Installed nvtxide $version in $destination"
