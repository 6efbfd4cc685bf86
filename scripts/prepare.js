// npm runs this after `npm ci`, before `npm pack`, and to install from a git URL.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";

// For a global install from git, which is how pre-commit installs a hook, npm puts no dependency in its clone.
if (process.env.npm_config_global === "true" && !existsSync("node_modules/esbuild")) {
  if (process.env.npm_config_install_links !== "true") {
    console.error(
      "To install ctrlvet globally from git, add --install-links. Without it, npm links to a clone that it deletes.",
    );
    process.exit(1);
  }
  const options = ["--global=false", "--prefix=.", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"];
  execFileSync(process.execPath, [process.env.npm_execpath, "ci", ...options], { stdio: "inherit" });
}

await import("./build.js");
