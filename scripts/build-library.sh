#!/usr/bin/env bash
# Builds the libraries into a folder.
# usage: build-library.sh FOLDER
# Honours CARGO, CARGO_TARGET_DIR, CARGO_BUILD_TARGET and CC.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
mkdir -p "$1"
out=$(cd "$1" && pwd)
read -ra cc <<<"${CC:-cc}"
target_dir=${CARGO_TARGET_DIR:-$root/target}
built=$target_dir/${CARGO_BUILD_TARGET:-}/library
soname=libnvtxide.so.1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

binutil() { "$("${cc[@]}" -print-prog-name="$1")" "${@:2}"; }

# nodelete: tools and thread destructors keep pointers into the library after a dlclose.
"${CARGO:-cargo}" rustc --manifest-path "$root/Cargo.toml" --target-dir "$target_dir" --locked \
    --package nvtxide --lib --profile library -- \
    -C "link-arg=-Wl,-soname,$soname" -C link-arg=-Wl,-z,nodelete
install -m 755 "$built/libnvtxide.so" "$out/$soname"
ln -sfn "$soname" "$out/libnvtxide.so"

# Only the shared library can be a tool. A static tool defines the same entry points, too.
binutil nm -D --defined-only "$out/$soname" | awk '$3 ~ /^nvtx/ && $3 != "nvtxide_shared_library" { print $3 }' >"$work/exports"

# One object whose only globals are the exports, so that it links beside other Rust archives.
mapfile -t roots < <(sed 's/^/--undefined=/' "$work/exports")
binutil ld -r --gc-sections --force-group-allocation "${roots[@]}" "$built/libnvtxide.a" -o "$work/nvtxide.o"
binutil objcopy --keep-global-symbols="$work/exports" --strip-debug \
    --remove-section=.llvmbc --remove-section=.llvmcmd "$work/nvtxide.o"
rm -f "$out/libnvtxide.a"
binutil ar crsD "$out/libnvtxide.a" "$work/nvtxide.o"

# Each of NVIDIA's names is an ELF filter: it gives the linker and the loader the symbol version
# that they ask for, while every call lands in the one real library. The weak references make the
# linker export a program's static tool.
{
    sed 's/.*/void &(void) { __builtin_trap(); }/' "$work/exports"
    for name in InitializeInjectionNvtx{2,Extension}_fnptr; do
        echo "extern char $name __attribute__((weak)); void* const uses_$name = &$name;"
    done
} >"$work/filter.c"
for name in libnvToolsExt libnvtx3interop; do
    echo "$name.so.1 { global: nvtx*; local: *; };" >"$work/versions"
    "${cc[@]}" -shared -fPIC -nostdlib -Os -s "$work/filter.c" -o "$out/$name.so.1" \
        "-Wl,-soname,$name.so.1,-F,$soname,-rpath,\$ORIGIN,-z,nodelete,--version-script,$work/versions"
    ln -sfn "$name.so.1" "$out/$name.so"
done
