#!/usr/bin/env bash
# Builds the libraries into a folder.
# usage: build-library.sh FOLDER [--no-symlinks]
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"
out=$work/lib
mkdir "$out"
soname=libnvtxide.so.1

binutil() { "$("${cc[@]}" -print-prog-name="$1")" "${@:2}"; }

# nodelete: tools and thread destructors keep pointers into the library after a dlclose.
compile --package nvtxide --lib --profile library -- "-Wl,-soname,$soname" -Wl,-z,nodelete "${link_flags[@]}"
install -m 755 "$built/library/libnvtxide.so" "$out/$soname"

# Only the shared library can be a tool. A static tool defines the same entry points, too.
binutil nm -D --defined-only "$out/$soname" | awk '$3 ~ /^nvtx/ && $3 != "nvtxide_shared_library" { print $3 }' >"$work/exports"

# One object whose only globals are the exports, so that it links beside other Rust archives. A
# hidden reference to each hides its definition, so that a user's library does not export it.
sed 's/.*/extern char & __attribute__((visibility("hidden"))); void* const uses_& = \&&;/' "$work/exports" >"$work/hide.c"
"${cc[@]}" -c -fPIC -fdata-sections "$work/hide.c" -o "$work/hide.o"
mapfile -t roots < <(sed 's/^/--undefined=/' "$work/exports")
binutil ld -r --gc-sections --force-group-allocation "${roots[@]}" "$work/hide.o" "$built/library/libnvtxide.a" -o "$work/nvtxide.o"
binutil objcopy --keep-global-symbols="$work/exports" --strip-debug \
    --remove-section=.llvmbc --remove-section=.llvmcmd "$work/nvtxide.o"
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
"${cc[@]}" -c -fPIC -Os "$work/filter.c" -o "$work/filter.o"

# filter NAME [SYMBOL_VERSION]
filter() {
    echo "${2:-} { global: nvtx*; local: *; };" >"$work/versions"
    "${cc[@]}" -shared -nostdlib -s "$work/filter.o" -o "$out/$1" \
        "-Wl,-soname,$1,-F,$soname,-rpath,\$ORIGIN,-z,nodelete" -Xlinker "--version-script=$work/versions"
}
for name in libnvToolsExt libnvtx3interop; do filter "$name.so.1" "$name.so.1"; done

if [ "${2:-}" = --no-symlinks ]; then
    # A copy of the library would be a second state. A filter has none.
    filter libnvtxide.so
    for name in libnvToolsExt libnvtx3interop; do cp "$out/$name.so.1" "$out/$name.so"; done
else
    for name in libnvtxide libnvToolsExt libnvtx3interop; do ln -s "$name.so.1" "$out/$name.so"; done
fi

publish "$out" "$1"
