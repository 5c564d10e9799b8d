import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  globalIgnores(["dist", "target", "fuzz/target", "runs", "test-results"]),
  js.configs.recommended,
  { languageOptions: { globals: { ...globals.browser, ...globals.node } } },
  {
    // What tests/browser/harness/embedding.js puts in the page.
    files: ["tests/browser/**"],
    languageOptions: {
      globals: { claimsift: false, classifier: false, failure: false, seen: false, tiny: false },
    },
  },
  { files: ["**/*.ts"], extends: [typescript.configs.recommended] },
  {
    files: ["www/src/**/*.ts"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      // Users' text must stay text.
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property })),
      ],
    },
  },
);
