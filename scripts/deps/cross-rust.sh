# shellcheck shell=bash
# A compiler with the standard libraries of Windows (MSVC) and macOS, for scripts/lint-platforms.sh.
from_conda_forge env --no-deps rust=1.94.0 \
    rust-std-{"$(uname -m)"-unknown-linux-gnu,x86_64-pc-windows-msvc,aarch64-apple-darwin}=1.94.0
