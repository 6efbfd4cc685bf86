// npm run bench -- DIR [PART]…    docs/speed.md describes the method.
import { cpus } from "node:os";
import { resolve } from "node:path";
import { change } from "./change.js";
import { cold } from "./cold.js";
import { copies, reconcilers } from "./scale.js";
import { warm } from "./warm.js";

const PARTS = { cold, change, warm, reconcilers, copies };
const [dir, ...chosen] = process.argv.slice(2);
if (dir === undefined || chosen.some((name) => !(name in PARTS))) {
  console.error(`Usage: npm run bench -- DIR [${Object.keys(PARTS).join("|")}]...\nDIR is a git checkout.`);
  process.exit(2);
}

// npm runs scripts from the package's folder, and says where the user was.
const folder = resolve(process.env.INIT_CWD ?? ".", dir);
console.log(`${folder}, on ${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}`);
for (const [name, part] of Object.entries(PARTS)) {
  if (chosen.length === 0 || chosen.includes(name)) await part(folder);
}
