import { posix } from "node:path";
import picomatch from "picomatch";
import { UNKNOWN, type Budget, type Tree } from "../../model/index.js";
import { pathIn } from "./chart.js";
import { valueFromYaml } from "./from-yaml.js";
import type { InputLog } from "./inputs.js";
import { toYaml } from "./to-yaml.js";
import { TracedText } from "./traced-text.js";
import { Dict, isList, print, Struct, textOf, Unknown, chargedFor, type Value } from "./value.js";
import type { ChartInstance } from "./values.js";

/** Every chart is rendered as this release, in this namespace. */
export const RELEASE = { name: "release-name", namespace: "release-namespace" } as const;

/** We assume a recent cluster that serves the stable versions of its own API groups, and no others. */
const KUBE_VERSION = { Major: "1", Minor: "36", Version: "v1.36.0", GitVersion: "v1.36.0" };
const BUILT_IN_API =
  /^((apps|autoscaling|batch|policy|(admissionregistration|apiextensions|apiregistration|authentication|authorization|certificates|coordination|discovery|events|flowcontrol\.apiserver|networking|node|rbac\.authorization|resource|scheduling|storage)\.k8s\.io)\/)?v\d(\/\w+)?$/;

const CHART_TEXTS = ["Version", "AppVersion", "Description", "Home", "Icon", "KubeVersion", "Type", "APIVersion"];
const NOT_IN_FILES = /^(templates\/|(Chart\.(yaml|lock)|values\.(yaml|schema\.json))$)/;

export interface RenderContext {
  readonly tree: Tree;
  readonly inputs: InputLog;
  /** That of the template being run. The built-in objects outlive it, so they must not keep it. */
  budget: Budget;
}

/** The `.` that a chart's templates start with, but for `.Template` and `.Subcharts`. */
export function builtinsOf(instance: ChartInstance, isRoot: boolean, context: RenderContext): Dict {
  const files = instance.chart.files.filter((path) => !NOT_IN_FILES.test(path));
  return Dict.of({
    Values: instance.values,
    Chart: chartObject(instance, context.budget).set("IsRoot", isRoot),
    Files: filesObject(instance.chart.folder, files, context),
    Capabilities: capabilities(context.inputs),
    Release: Dict.of({
      Name: RELEASE.name,
      Namespace: RELEASE.namespace,
      Service: "Helm",
      Revision: 1n,
      IsInstall: true,
      IsUpgrade: false,
    }),
  });
}

function chartObject({ chart: { metadata }, name }: ChartInstance, budget: Budget): Dict {
  const object = new Struct().fill(CHART_TEXTS.map((field) => [field, ""]));
  for (const [key, { value }] of metadata.kind === "map" ? metadata.entries : []) {
    const field = fieldName(key);
    const parsed = chargedFor(valueFromYaml(value), budget);
    // `appVersion: 1.10` is the string "1.1".
    object.set(field, CHART_TEXTS.includes(field) ? print(parsed ?? "") : withFieldNames(parsed));
  }
  return object.set("Name", name);
}

/** Maintainers and dependencies are structs too. */
function withFieldNames(value: Value): Value {
  if (!isList(value)) return value;
  return value.map((item) =>
    item instanceof Dict ? new Dict().fill([...item].map(([key, field]) => [fieldName(key), field])) : item,
  );
}

function fieldName(key: string): string {
  return key.replace(/^(api|url|.)/, (start) => start.toUpperCase());
}

function capabilities(inputs: InputLog): Dict {
  const kubeVersion = new Struct().fill(Object.entries(KUBE_VERSION));
  // As methods, so that reading one is noted.
  for (const [field, value] of Object.entries({ ...KUBE_VERSION, String: KUBE_VERSION.Version })) {
    kubeVersion.methods.set(field, () => {
      inputs.guess("the version of Kubernetes");
      return value;
    });
  }
  const apiVersions = new Struct().fill([[UNKNOWN, new Unknown("an API version")]]);
  apiVersions.methods.set("Has", (value = null) => {
    const api = textOf(value) ?? UNKNOWN;
    return inputs.assume(`the cluster serves ${api}`, BUILT_IN_API.test(api));
  });
  const HelmVersion = new Unknown("the version of Helm", true);
  return Dict.of({ KubeVersion: kubeVersion, APIVersions: apiVersions, HelmVersion });
}

function filesObject(folder: string, paths: readonly string[], context: RenderContext): Struct {
  context.budget.spend(paths.length >> 2);
  // Ranging over the files gives their bytes, which we leave unknown: charts call `Get` with the key.
  const files = new Struct().fill(paths.map((path) => [path, new Unknown(`the bytes of ${path}`, true)]));

  function content(value: Value = null): TracedText | Unknown | "" {
    const name = textOf(value) ?? UNKNOWN;
    if (!files.has(name) && !name.includes(UNKNOWN)) return "";
    const file = context.tree.files.get(pathIn(folder, name));
    if (!file || file.problem) return new Unknown(`the content of ${name}`);
    context.budget.spendOnText(file.text.length);
    return TracedText.copiedFrom({ path: file.path, line: 1 }, file.text);
  }

  function asMap(encode: (text: string) => string): Value {
    const entries = paths.map((path) => {
      const text = textOf(content(path));
      return [posix.basename(path), text === undefined ? UNKNOWN : encode(text)] as const;
    });
    return toYaml(new Dict().fill(entries), { path: folder, line: 1 }).text;
  }

  files.methods
    .set("Get", content)
    .set("AsConfig", () => asMap((text) => text))
    .set("AsSecrets", () => asMap((text) => Buffer.from(text).toString("base64")))
    .set("Lines", (name) => {
      const found = content(name);
      if (found instanceof TracedText) return found.text.replace(/\n$/, "").split("\n");
      return found || [];
    })
    .set("Glob", (pattern = null) => {
      const matches = globMatcher(textOf(pattern) ?? UNKNOWN);
      context.budget.spend(100 + paths.length);
      return matches ? filesObject(folder, paths.filter(matches), context) : new Unknown("the files of a glob");
    });
  return files;
}

/** Helm's `**` crosses folders wherever it stands. Undefined for a pattern that is unknown, or could be slow. */
function globMatcher(pattern: string): ((path: string) => boolean) | undefined {
  const stars = pattern.match(/\*+/g)?.length ?? 0;
  if (pattern === "" || pattern.includes(UNKNOWN) || pattern.length > 200 || stars > 4) return undefined;
  const matches = picomatch(pattern.replace(/\*\*(?=[^/])/g, "**/*"), { dot: true, noextglob: true });
  return (path) => matches(path);
}
