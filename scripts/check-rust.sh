#!/usr/bin/env bash
# Fails with the reason unless the cargo in use can build nvtxide.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

require_rust
