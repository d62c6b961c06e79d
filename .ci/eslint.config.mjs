// ESLint's recommended rules for the pages' scripts. The paths are from the top of the repository.
import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    files: ["templates/assets/*.js"],
    languageOptions: { sourceType: "script", globals: globals.browser },
  },
  {
    // common.js declares Pathfolio, and every page loads it first.
    files: ["templates/assets/*.js"],
    ignores: ["templates/assets/common.js"],
    languageOptions: { globals: { Pathfolio: "readonly" } },
  },
];
