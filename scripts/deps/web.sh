# shellcheck shell=bash
# A browser and its driver for the HTML report, and the JavaScript linters.
from_system chromium:chromium node:nodejs npm:npm
npm install --silent --no-audit --no-fund --ignore-scripts --prefix . \
    playwright-core@1.64.1 eslint@9.39.1 @eslint/js@9.39.1 globals@16.5.0 typescript@5.9.3
