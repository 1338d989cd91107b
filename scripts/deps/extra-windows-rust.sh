# shellcheck shell=bash
# A compiler for Windows with mingw. conda-forge lacks that standard library, so it is built here.
target=x86_64-pc-windows-gnu
from_conda_forge env --no-deps {rust,rust-src,"rust-std-$(uname -m)-unknown-linux-gnu"}=1.94.0
printf '[workspace]\n[package]\nname = "empty"\nedition = "2024"\n[lib]\npath = "lib.rs"\n' >Cargo.toml
touch lib.rs
RUSTC=$PWD/env/bin/rustc RUSTC_BOOTSTRAP=1 RUSTFLAGS=-Cembed-bitcode=yes \
    env/bin/cargo build --quiet --release -Zbuild-std --target "$target" --target-dir std
mkdir -p "env/lib/rustlib/$target/lib"
cp "std/$target"/release/deps/*.{rlib,rmeta} "env/lib/rustlib/$target/lib"
rm -r std Cargo.* lib.rs "env/lib/rustlib/$target"/lib/libempty-*
