// Lays out the prebuilt Action, which runs with no node_modules. Usage: node scripts/build-action.js FOLDER
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { bundle } from "./bundle.js";

/** Bundled CommonJS packages expect these, and an ES module lacks them. */
const COMMONJS_GLOBALS = `
import { createRequire as createBundleRequire } from "node:module";
const require = createBundleRequire(import.meta.url);
const __filename = import.meta.filename;
const __dirname = import.meta.dirname;`;

const [folder] = process.argv.slice(2);
if (!folder) {
  console.error("Usage: node scripts/build-action.js FOLDER");
  process.exit(2);
}

// The Action only checks, so the App and the audit stay out of it.
await bundle(join(folder, "dist"), {
  external: ["./src/cli/serve.ts", "./src/cli/setup.ts", "./src/cli/doctor.ts", "./src/cli/audit/index.ts"],
  banner: { js: COMMONJS_GLOBALS },
});

const rulePages = readdirSync("rules", { recursive: true }).filter((path) => path.endsWith(".md"));
for (const path of ["action.yml", "LICENSE", "scripts/action.sh", ...rulePages.map((page) => `rules/${page}`)]) {
  cpSync(path, join(folder, path));
}

const { name, version, license, type, exports } = JSON.parse(readFileSync("package.json", "utf8"));
writeFileSync(join(folder, "package.json"), `${JSON.stringify({ name, version, license, type, exports }, null, 2)}\n`);
