#!/usr/bin/env bash
# Lints all JavaScript, and checks the types of the viewer's page.
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/fetch-deps.sh web
.deps/web/node_modules/.bin/eslint .
.deps/web/node_modules/.bin/tsc --project crates/html
