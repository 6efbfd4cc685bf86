// Bundles the source. A few chunks start faster than hundreds of modules, and what src/ imports lazily stays lazy.
import { chmodSync, copyFileSync, readFileSync, rmSync } from "node:fs";
import { build } from "esbuild";

/** Nearly every check runs these, and they load faster as part of the bundle. Each maps to its licence file. */
const INLINED = {
  "js-yaml": "LICENSE",
  unbash: "LICENSE",
  "fastest-levenshtein": "LICENSE.md",
  "lru-cache": "LICENSE.md",
  "web-tree-sitter": "LICENSE",
};

const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));
rmSync("dist", { recursive: true, force: true });
await build({
  entryPoints: {
    ctrlvet: "src/cli/main.ts",
    analysis: "src/bot/isolation/child-main.ts",
    "analysis-watchdog": "src/bot/isolation/watchdog.ts",
  },
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  external: Object.keys(dependencies).filter((name) => !(name in INLINED)),
  logLevel: "warning",
});
chmodSync("dist/ctrlvet.js", 0o755);

copyFileSync("node_modules/web-tree-sitter/web-tree-sitter.wasm", "dist/web-tree-sitter.wasm");
// The grammar's package has a native install script. Shipping its WASM alone spares users a compiler.
copyFileSync("node_modules/tree-sitter-go/tree-sitter-go.wasm", "dist/tree-sitter-go.wasm");
for (const [name, licence] of Object.entries({ ...INLINED, "tree-sitter-go": "LICENSE" })) {
  copyFileSync(`node_modules/${name}/${licence}`, `dist/${name}.LICENSE`);
}
