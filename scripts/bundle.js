// A few chunks start faster than hundreds of modules, and what src/ imports lazily stays lazy.
import { chmodSync, copyFileSync, readdirSync, rmSync } from "node:fs";
import { build } from "esbuild";

/** Bundles the CLI into a folder, with the licence of each package that it holds. */
export async function bundle(outdir, { entryPoints, ...options }) {
  rmSync(outdir, { recursive: true, force: true });
  const { metafile } = await build({
    entryPoints: { ctrlvet: "src/cli/main.ts", ...entryPoints },
    outdir,
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20",
    metafile: true,
    logLevel: "warning",
    ...options,
  });
  chmodSync(`${outdir}/ctrlvet.js`, 0o755);

  const folders = Object.keys(metafile.inputs).flatMap(
    (path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? [],
  );
  for (const folder of new Set(folders)) copyLicence(folder, outdir);
}

function copyLicence(folder, outdir) {
  const name = folder.replace(/^.*node_modules\/@?/, "").replace("/", "-");
  // A package without a licence file names its licence and its author in package.json.
  const licence = readdirSync(folder).find((file) => /^licen[sc]e/i.test(file)) ?? "package.json";
  copyFileSync(`${folder}/${licence}`, `${outdir}/${name}.LICENSE`);
}
