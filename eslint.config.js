import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import ts from "typescript-eslint";

const ONE_STATEMENT_A_LINE = {
  "one-var": ["error", "never"],
  "no-multi-assign": "error",
  "no-sequences": ["error", { allowInParentheses: false }],
  "no-restricted-syntax": [
    "error",
    {
      selector:
        "VariableDeclarator[id.type=ArrayPattern][init.type=ArrayExpression]:not([init.elements.0.type=SpreadElement])",
      message: "Declare each variable in a statement of its own.",
    },
    {
      selector: "AssignmentExpression[left.type=ArrayPattern][right.type=ArrayExpression]",
      message: "Assign each variable in a statement of its own.",
    },
  ],
};

export default defineConfig(
  { ignores: ["dist", ".tools", "test/**/fixtures"] },
  js.configs.recommended,
  { files: ["**/*.ts"], extends: [ts.configs.recommended] },
  {
    files: ["src/**/*.ts", "rules/**/*.ts"],
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: { "@typescript-eslint/no-non-null-assertion": "error", eqeqeq: "error" },
  },
  {
    files: ["**/*.js"],
    languageOptions: { globals: { console: "readonly", process: "readonly", URL: "readonly" } },
  },
  { rules: ONE_STATEMENT_A_LINE },
);
