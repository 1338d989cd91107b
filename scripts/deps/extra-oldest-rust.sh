# shellcheck shell=bash
# The release named by rust-version in Cargo.toml.
from_conda_forge env --no-deps rust=1.88.0 "rust-std-$(uname -m)-unknown-linux-gnu=1.88.0"
