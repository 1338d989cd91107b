#!/usr/bin/env bash
# Fetches test and benchmark dependencies into .deps/.
# usage: fetch-deps.sh [RECIPE...]
#
# A recipe is scripts/deps/NAME.sh. It runs in the empty folder .deps/NAME, and again only when
# its text changes. With no argument, every recipe runs but those named bench-* and extra-*.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)

die() {
    echo "fetch-deps: $*" >&2
    exit 1
}

# from_pypi FOLDER REQUIREMENT...
from_pypi() {
    python3 -m pip install --quiet --no-compile --root-user-action=ignore --target "$@"
}

# from_conda_forge FOLDER SPEC...
from_conda_forge() {
    command -v micromamba >/dev/null || die "micromamba must be on PATH to fetch ${*:2}"
    micromamba create --yes --quiet --override-channels --channel conda-forge --prefix "$PWD/$1" "${@:2}"
}

# from_crates_io CRATE VERSION
# Unpacks the crate into a folder of its name.
from_crates_io() {
    printf '[workspace]\n[package]\nname = "fetch"\nedition = "2024"\n[lib]\npath = "none.rs"\n' >Cargo.toml
    printf '[dependencies]\n%s = "=%s"\n' "$1" "$2" >>Cargo.toml
    "${CARGO:-cargo}" vendor --quiet vendor >/dev/null
    mv "vendor/$1" .
    rm -r vendor Cargo.toml Cargo.lock
}

# from_system COMMAND:DEBIAN_PACKAGE...
# Compilers and browsers must match the system's C library, so they come from the system.
from_system() {
    local missing=() pair sudo=()
    for pair; do
        command -v "${pair%:*}" >/dev/null || [ -e "${pair%:*}" ] || missing+=("${pair#*:}")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    command -v apt-get >/dev/null || die "install your system's packages for: ${missing[*]}"
    [ "$(id -u)" = 0 ] || sudo=(sudo)
    "${sudo[@]}" apt-get update -qq
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}

fetch() {
    local recipe=$root/scripts/deps/$1.sh folder=$root/.deps/$1
    [ -f "$recipe" ] || die "there is no recipe $recipe"
    cmp -s "$recipe" "$folder/.recipe" && return
    echo "fetching $1" >&2
    rm -rf "$folder"
    mkdir -p "$folder"
    (
        cd "$folder"
        # shellcheck disable=SC1090
        source "$recipe"
    )
    cp "$recipe" "$folder/.recipe"
}

if [ $# = 0 ]; then
    for recipe in "$root"/scripts/deps/*.sh; do
        name=$(basename "$recipe" .sh)
        [[ $name == bench-* || $name == extra-* ]] || set -- "$@" "$name"
    done
fi
for name; do fetch "$name"; done
