import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["**/bundles/**"] },
  js.configs.recommended,
  // These files become parts of a function, and declare what they share in comments.
  { files: ["src/repl/**", "src/surface/desktop/**"], languageOptions: { sourceType: "script" } },
  {
    files: [
      "src/surface/**",
      "src/trace/**",
      "evals/**",
      "tests/fixtures/{libraries,locators,webapps}/**",
    ],
    languageOptions: { globals: globals.browser },
  },
  { files: ["tests/fixtures/*.js"], languageOptions: { globals: globals.node } },
];
