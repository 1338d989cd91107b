# shellcheck shell=bash
"${CARGO:-cargo}" install --quiet --locked --debug --root . cargo-fuzz@0.13.2
