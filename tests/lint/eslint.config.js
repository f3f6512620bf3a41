import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  // These files are joined into one function, and declare what they share in comments.
  { files: ["src/**"], languageOptions: { sourceType: "script" } },
  {
    files: ["src/surface/**", "src/trace/**", "tests/fixtures/libraries/**"],
    languageOptions: { globals: globals.browser },
  },
  { files: ["tests/fixtures/*.js"], languageOptions: { globals: globals.node } },
];
