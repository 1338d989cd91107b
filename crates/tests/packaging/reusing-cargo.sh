#!/usr/bin/env bash
# cargo, for a fresh copy of the checkout that shares the checkout's target folder. The copy holds
# the same sources, and only their timestamps would make cargo compile them again.
set -euo pipefail
find . -path ./.git -prune -o -exec touch --no-dereference --date=2000-01-01 {} +
exec cargo "$@"
