# shellcheck shell=bash
# The JavaScript linters.
from_system node:nodejs npm:npm
npm install --silent --no-audit --no-fund --ignore-scripts --prefix . \
    eslint@9.39.1 @eslint/js@9.39.1 globals@16.5.0 typescript@5.9.3
