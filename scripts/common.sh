# shellcheck shell=bash
# Sourced by the build scripts. They honour CARGO, CARGO_TARGET_DIR, CARGO_BUILD_TARGET and CC, and
# link against the C library in NVTXIDE_SYSROOT if that is set.
# shellcheck disable=SC2034
set -euo pipefail
umask 022
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

die() {
    echo "nvtxide: $*" >&2
    exit 1
}

# manifest_value KEY
manifest_value() { sed -n "s/^$1 = \"\(.*\)\"/\1/p" "$root/Cargo.toml"; }

# is_older VERSION THAN
is_older() { ! printf '%s\n' "$2" "$1" | sort --version-sort --check=quiet; }

version=$(manifest_value version)
target_dir=$(realpath -m "${CARGO_TARGET_DIR:-$root/target}")
cargo=${CARGO:-cargo}
if [[ $cargo == */* && -x ${cargo%/*}/rustc ]]; then export RUSTC=${RUSTC:-${cargo%/*}/rustc}; fi
if command -v "${CC:-cc}" >/dev/null; then cc=("${CC:-cc}"); else eval "cc=(${CC:-cc})"; fi

# The C compiler decides whether this is a cross build. Installing needs no compiler.
machine=$("${cc[@]}" -dumpmachine 2>/dev/null || uname -m)
machine=${machine%%-*}
if [ "$machine" != "$(uname -m)" ]; then export CARGO_BUILD_TARGET=${CARGO_BUILD_TARGET:-$machine-unknown-linux-gnu}; fi
built=$target_dir/${CARGO_BUILD_TARGET:-}

link_flags=()
if [ -n "${NVTXIDE_SYSROOT:-}" ]; then
    # Without -B, gcc finds the system's C library first. The system's libgcc_s wants that one, too.
    link_flags=("--sysroot=$NVTXIDE_SYSROOT" "-B$NVTXIDE_SYSROOT/usr/lib64" "-L$NVTXIDE_SYSROOT/usr/lib64"
        "-Wl,--allow-shlib-undefined")
fi

# Old releases of cargo would only say that they cannot parse the manifest.
require_rust() {
    local oldest found
    oldest=$(manifest_value rust-version)
    command -v "$cargo" >/dev/null ||
        die "cargo was not found. Building nvtxide needs Rust $oldest or newer (https://rustup.rs); an installed nvtxide needs none."
    found=$(cd "$root" && "$cargo" --version | cut -d' ' -f2)
    if is_older "$found" "$oldest"; then die "building needs Rust $oldest or newer, but $cargo is $found."; fi
}

# compile CARGO_ARGUMENT... -- [LINKER_FLAG...]
# The flags reach only the last crate, so builds that differ in them share all the others.
compile() {
    local arguments=() flag
    while [ "$1" != -- ]; do
        arguments+=("$1")
        shift
    done
    if [[ -n ${CARGO_BUILD_TARGET:-} && $CARGO_BUILD_TARGET != "$(uname -m)"-* ]]; then
        arguments+=(--config "target.$CARGO_BUILD_TARGET.linker='${cc[0]}'")
        set -- "$@" "${cc[@]:1}"
    fi
    arguments+=(--)
    for flag in "${@:2}"; do arguments+=(-C "link-arg=$flag"); done
    require_rust
    # From the root, cargo sees the crates of a source tarball. make's job server does not reach here.
    (cd "$root" && env -u MAKEFLAGS -u MFLAGS "$cargo" rustc --locked --target-dir "$target_dir" "${arguments[@]}")
}

# publish FROM TO
# Copies a tree. Each file is replaced by a rename, since running programs may have the old one
# mapped. Equal files keep their timestamps, so that nothing recompiles.
publish() {
    local from
    if [ -d "$1" ] && [ -d "$2" ]; then
        while IFS= read -rd '' from; do
            publish "$from" "$2/${from##*/}"
        done < <(find "$1/" -mindepth 1 -maxdepth 1 -print0)
    elif [ -d "$1" ]; then
        mkdir -p -- "$2"
        cp -RP -- "$1/." "$2"
        chmod -R a+rX -- "$2"
    elif [[ -L $1 || -L $2 ]] || ! cmp -s -- "$1" "$2"; then
        cp -PT --remove-destination -- "$1" "$2.$$.new"
        [ -L "$1" ] || chmod a+rX -- "$2.$$.new"
        mv -fT -- "$2.$$.new" "$2"
    fi
}
