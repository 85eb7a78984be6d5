import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { files: ["src/report/page/*.js"], languageOptions: { sourceType: "script", globals: globals.browser } },
  { files: ["engine-tests/page/*.js"], languageOptions: { globals: globals.node } },
];
