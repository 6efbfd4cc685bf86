// Compares our build of a kustomization with the real program's, field by field.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { dump, loadAll } from "js-yaml";
import { RecordingScan } from "../../src/engine/scan.js";
import { kustomizeInstall } from "../../src/facts/installs/kustomize.js";
import { HASH_SUFFIX, kustomizationIn, outlineOf, parseKustomization } from "../../src/lang/kustomize/index.js";
import { nodeAt, parseManifestFile, scalarsIn, toPlain } from "../../src/lang/yaml/index.js";
import { DEFAULT_CONFIG, SourceFile, UNKNOWN, folderOf } from "../../src/model/index.js";
import { byId, differences } from "./helm-oracle.js";

const FIELDS_WITH_PATHS = "resources bases components configurations crds openapi".split(" ");
const FIELDS_THAT_RUN = "helmCharts helmChartInflationGenerator generators validators".split(" ");
const REMOTE = /^[\w+:-]+:\/\/\S+$|^git@|^github\.com[/:]|^[\w.-]+=https?:/;

/** `root` is the folder on disk that `tree` was read from. */
export function compareWithKustomize(root, tree, file) {
  const scan = new RecordingScan(tree, DEFAULT_CONFIG, () => false);
  const { items, unresolved } = kustomizeInstall(scan, file).objects;
  const ours = items.map(({ node }) => node);
  const result = { gap: unresolved[0]?.reason, hasUnknown: JSON.stringify(ours.map(toPlain)).includes(UNKNOWN) };
  const isIncomplete = unresolved.some(({ mayHide }) => mayHide.includes("object"));
  if (isIncomplete || !isSelfContained(tree, file)) return { ...result, ran: false };

  const { error, status, stdout, stderr } = spawnSync(
    "kustomize",
    ["build", "--load-restrictor", "LoadRestrictionsNone", join(root, folderOf(file.path))],
    { encoding: "utf8", maxBuffer: Infinity },
  );
  if (error) throw new Error(`This test needs kustomize on PATH: ${error.message}`);
  if (status !== 0) return { ...result, ran: true, refusal: stderr.trim() };

  // Kustomize 5.8 turns an annotation that patchesStrategicMerge deletes into "null". We delete it.
  const output = stdout.replace(/^ {4}\S+: "null"\n/gm, "").replace(/-[245-9bcdfghkmt]{10}$/gm, HASH_SUFFIX);
  // It also folds long lines, which would split a `{{ … }}`.
  const documents = loadAll(output).flatMap(
    (object) => parseManifestFile(SourceFile.of("output.yaml", dump(object, { lineWidth: -1 }))).documents,
  );
  return { ...result, ran: true, differences: differences(comparable(ours), comparable(documents), "") };
}

/** The real program fetches whatever is remote, so it is given nothing that might be. */
function isSelfContained(tree, start) {
  const kustomizations = new Set([start]);
  for (const file of kustomizations) {
    const [root] = parseKustomization(file).documents;
    if (!root || FIELDS_THAT_RUN.some((field) => nodeAt(root, field))) return false;
    const { references } = outlineOf(file);
    const generated = ["configMapGenerator", "secretGenerator"].flatMap((field) => nodeAt(root, field)?.items ?? []);
    const paths = [
      ...FIELDS_WITH_PATHS.map((field) => nodeAt(root, field)),
      ...generated.flatMap((entry) => ["files", "envs", "env"].map((field) => nodeAt(entry, field))),
    ];
    if (paths.some((node) => [...scalarsIn(node)].some(({ text }) => REMOTE.test(text)))) return false;
    for (const path of references) {
      const base = kustomizationIn(tree, path);
      if (base) kustomizations.add(base);
      else if (!tree.files.has(path) && !/\n|: /.test(path)) return false;
    }
  }
  return true;
}

/** Kustomize drops empty metadata, and makes a string of each annotation. */
function comparable(nodes) {
  const objects = byId(nodes);
  for (const { metadata } of Object.values(objects).flat()) {
    for (const key of ["annotations", "labels"]) {
      if (Object.keys(metadata?.[key] ?? {}).length === 0) delete metadata?.[key];
    }
    for (const [key, value] of Object.entries(metadata?.annotations ?? {})) metadata.annotations[key] = String(value);
  }
  return objects;
}
