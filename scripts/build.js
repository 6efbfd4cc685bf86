// Builds dist/, which the package and the image ship.
import { readFileSync } from "node:fs";
import { bundle } from "./bundle.js";

/** Nearly every check runs these, and they load faster as part of the bundle. */
const INLINED = ["commander", "fastest-levenshtein", "ignore", "js-yaml", "lru-cache", "semver", "unbash"];

const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));

await bundle("dist", {
  entryPoints: {
    analysis: "src/bot/isolation/child-main.ts",
    audit: "src/cli/audit/child-main.ts",
    "analysis-watchdog": "src/bot/isolation/watchdog.ts",
  },
  external: Object.keys(dependencies).filter((name) => !INLINED.includes(name)),
  // commander requires Node's own modules, and an ES module has no `require`.
  banner: { js: "const require = process.getBuiltinModule;" },
});
