# shellcheck shell=bash
from_system clang:clang valgrind:valgrind unshare:util-linux
from_system "$(clang -print-runtime-dir)/libclang_rt.tsan-$(uname -m).a:libclang-rt-dev"
