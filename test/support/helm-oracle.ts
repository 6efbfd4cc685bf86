// Compares our rendering of a chart with that of the real `helm template`, which reaches no cluster and fetches nothing.
import { spawnSync } from "node:child_process";
import { devNull } from "node:os";
import { join } from "node:path";
import { RecordingScan } from "../../src/engine/scan.js";
import { ChartRenderer, chartsOf, describeSetting, DocumentReader, RELEASE } from "../../src/lang/helm/index.js";
import { Unknown } from "../../src/lang/helm/value.js";
import { idOf, parseYaml, toPlain } from "../../src/lang/yaml/index.js";
import { DEFAULT_CONFIG, UNKNOWN } from "../../src/model/index.js";

const SERVES = "the cluster serves ";

export function scanOf(tree) {
  return new RecordingScan(tree, DEFAULT_CONFIG, () => false);
}

/** One result for the defaults, and one for each variant whose values can be given to Helm. */
export function compareWithHelm(root, scan, folder, patterns) {
  const renderer = new ChartRenderer(scan, chartsOf(scan).load(folder));
  const others = renderer.variants(patterns).renders;
  const reader = new DocumentReader(scan);

  return [renderer.baseline, ...others.filter(({ settings }) => settings.every(canBeGiven))].map((render) => {
    const ours = reader.read(render).documents.map(({ node }) => node);
    const { documents: theirs, error } = helmTemplate(join(root, folder), render);
    return {
      values: render.settings.map(describeSetting).join(", "),
      helmError: error,
      failures: render.failures.map(({ path, cause, message }) => `${path}: ${cause}: ${message}`),
      objects: ours.length,
      hasUnknown: JSON.stringify(ours.map(toPlain)).includes(UNKNOWN),
      differences: theirs ? differences(byId(ours), byId(theirs), "") : [],
    };
  });
}

function canBeGiven({ path, value, question, holds }) {
  return path ? !(value instanceof Unknown) : holds && question.startsWith(SERVES);
}

function helmTemplate(chart, { settings, inputs }) {
  const values = {};
  for (const { path, value } of settings.filter((setting) => setting.path && canBeGiven(setting))) {
    path.slice(0, -1).reduce((map, key) => (map[key] ??= {}), values)[path.at(-1)] = value;
  }
  const flags = ["--namespace", RELEASE.namespace, "--include-crds", "--skip-schema-validation", "--values", "-"];
  // Helm is told of the APIs that we took the cluster to serve.
  for (const { name, holds } of inputs.assumptions.values()) {
    if (holds && name.startsWith(SERVES)) flags.push("--api-versions", name.slice(SERVES.length));
  }
  const { error, status, stdout, stderr } = spawnSync("helm", ["template", RELEASE.name, chart, ...flags], {
    input: JSON.stringify(values),
    encoding: "utf8",
    maxBuffer: Infinity,
    env: { ...process.env, KUBECONFIG: devNull },
  });
  if (error) throw new Error(`This test needs helm on PATH: ${error.message}`);
  return status === 0 ? { documents: parseYaml(stdout, "helm").documents } : { error: stderr.trim() };
}

export function byId(documents) {
  const objects = {};
  for (const node of documents) {
    const { kind, namespace, name } = idOf(node);
    (objects[`${kind} ${namespace ?? "-"}/${name}`] ??= []).push(toPlain(node));
  }
  // Helm sorts its output, so twins must be put in one order.
  for (const twins of Object.values(objects)) twins.sort((a, b) => (JSON.stringify(a) < JSON.stringify(b) ? -1 : 1));
  return objects;
}

/** Where what we claim to know differs from the real program's output. */
export function differences(ours, theirs, route) {
  if (typeof ours === "string" && ours.includes(UNKNOWN)) return [];
  if (!isCollection(ours) || !isCollection(theirs)) {
    // Helm trims the end of a document, which can be that of a block scalar.
    const [a, b] = [ours, theirs].map((value) => JSON.stringify(typeof value === "string" ? value.trimEnd() : value));
    return a === b ? [] : [`${route}: ours ${a?.slice(0, 300)}, theirs ${b?.slice(0, 300)}`];
  }
  if (Array.isArray(ours) && ours.includes(UNKNOWN)) return [];
  const known = Object.keys(ours).filter((key) => !key.includes(UNKNOWN));
  const isOpen = known.length < Object.keys(ours).length;
  const keys = new Set(isOpen ? known : [...known, ...Object.keys(theirs)]);
  return [...keys].flatMap((key) => differences(ours[key], theirs[key], `${route}/${key}`));
}

function isCollection(value) {
  return typeof value === "object" && value !== null;
}
