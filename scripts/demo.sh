#!/usr/bin/env bash
# Builds an ordinary NVTX program against a built tree, and shows its ranges.
# usage: demo.sh TREE
set -euo pipefail
examples=$(dirname "$0")/../examples
if command -v "${CC:-cc}" >/dev/null; then cc=("${CC:-cc}"); else read -ra cc <<<"${CC:-cc}"; fi
tree=$(cd "$1" && pwd)
out=$(dirname "$tree")/demo
rm -rf "$out"
mkdir -p "$out"

"${cc[@]}" -O2 -I "$tree/include" "$examples/nested_ranges.c" -o "$out/nested_ranges" \
    -L "$tree/lib" -lnvToolsExt -Xlinker -rpath -Xlinker "$tree/lib"
"${cc[@]}" -O2 -I "$tree/include" -shared -fPIC "$examples/tree_tool.c" -o "$out/tree_tool.so"

printf '\nexamples/nested_ranges.c, as the tool in examples/tree_tool.c sees it:\n\n'
NVTX_INJECTION64_PATH=$out/tree_tool.so "$out/nested_ranges"

printf '\nThe same binary under the built-in recorder:\n\n'
"$tree/bin/nvtxide" record -o "$out/trace" -- "$out/nested_ranges" 2>&1
