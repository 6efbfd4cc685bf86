export default {
  entry: [
    "src/cli/main.ts",
    "scripts/build-action.js",
    "src/bot/isolation/{child-main,watchdog}.ts",
    "src/cli/audit/child-main.ts",
    "bench/{main,app,audit,kustomize}.ts",
    "test/demo/main.ts",
    "test/runtime/fixtures/*.js",
  ],
  project: ["{src,rules,bench,scripts,test}/**/*.{ts,js}"],
  // A type that its own file uses is part of what the file's functions take and return.
  ignoreExportsUsedInFile: { interface: true, type: true },
  ignoreDependencies: [
    // Only files of these are read: the Go grammar and the SARIF schema.
    "tree-sitter-go",
    "@microsoft/jest-sarif",
  ],
  // Installed by .ci/run, or by whoever runs the benchmark.
  ignoreBinaries: ["actionlint", "ast-grep", "helm", "kustomize", "openssl", "shellcheck"],
};
