# shellcheck shell=bash
# What the tests of `make test-swap` build with: other linkers, zig for musl and macOS, auditwheel.
from_system ld.lld:lld mold:mold
from_pypi zig --no-deps ziglang==0.15.2
from_pypi python auditwheel patchelf wheel
