import { createRequire } from "node:module";

// scripts/fetch-deps.sh installs the packages.
const require = createRequire(new URL(".deps/web/", import.meta.url));
const globals = require("globals");

export default [
  { ignores: [".deps/", "build/", "dist/", "target/"] },
  require("@eslint/js").configs.recommended,
  { files: ["**/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["**/*.mjs"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
