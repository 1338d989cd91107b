#!/usr/bin/env bash
# Builds libnvtxide_trace, the library behind nvtxide/trace.hpp, into a folder.
# usage: build-cpp-reader.sh FOLDER [--no-symlinks]
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"
soname=libnvtxide_trace.so.1

# A cdylib would export no C++ function, so the archive is linked here. cargo gets no
# linker flags, so that one archive serves every C library.
compile --package nvtxide-cxx-reader --lib --release --
"${cc[@]}" "${link_flags[@]}" -shared -s -o "$work/$soname" -Wl,-soname,$soname,--gc-sections,-z,defs \
    -Xlinker --version-script="$root/crates/cxx-reader/exports.map" \
    -Wl,--whole-archive "$built/release/libnvtxide_cxx_reader.a" -Wl,--no-whole-archive \
    -Wl,--as-needed -lstdc++ -lgcc_s -lm -lpthread -ldl
if [ "${2:-}" = --no-symlinks ]; then
    echo "INPUT($soname)" >"$work/libnvtxide_trace.so"
else
    ln -s $soname "$work/libnvtxide_trace.so"
fi
publish "$work" "$1"
