# shellcheck shell=bash
# Two browsers for the viewer's page, their driver, and an accessibility checker.
from_system chromium:chromium firefox-esr:firefox-esr node:nodejs npm:npm
npm install --silent --no-audit --no-fund --ignore-scripts --prefix . puppeteer-core@24.43.1 axe-core@4.14.1
