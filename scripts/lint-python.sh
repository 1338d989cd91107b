#!/usr/bin/env bash
# Lints and type-checks the Python source.
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/fetch-deps.sh python-lint
export PYTHONPATH=$PWD/.deps/python-lint/python
ruff=$PYTHONPATH/bin/ruff

"$ruff" check --no-cache
"$ruff" format --no-cache --check
python3 -m mypy --strict --cache-dir build/mypy examples python benches
