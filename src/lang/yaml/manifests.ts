import { UNKNOWN, perFile } from "../../model/index.js";
import type { YamlNode } from "../../model/index.js";
import { parseYaml } from "./parse.js";
import type { ParsedYaml } from "./parse.js";
import { nodeAt, itemsAt, textAt } from "../../model/index.js";

const VARIABLE_WITH_DEFAULT = /\$\{\w+:?[=-]((?:[^{}\n]|\$\{\w+\})*)\}/g;
const MAX_NESTED_DEFAULTS = 4;
const TEMPLATE_ACTION = /\{\{[^{}\n]*\}\}/g;
const TEMPLATE_BRANCH = /\{\{-? *(?:if|range|with)\b|\{%-? *(?:if|for)\b/;
/** ytt writes its branches as comments, so its templates parse and show every branch at once. */
const YTT_BRANCH = /^[ \t]*#@ *(?:if|for)\b/m;

/**
 * A file outside a chart, as it is applied: `${VAR:=x}` is `x`, and `{{ … }}` is unknown.
 * A template with branches has no documents, since nothing says which of them go together.
 */
export const parseManifestFile = perFile(({ path, text }): ParsedYaml => {
  const branches =
    (text.includes("#@") && YTT_BRANCH.test(text)) || (TEMPLATE_BRANCH.test(text) && branchesOverLines(text));
  if (!branches) return parseYaml(text, path, (piece) => withDefaults(piece.replace(TEMPLATE_ACTION, UNKNOWN)));

  const cause = "is a template with branches, outside a Helm chart";
  return { documents: [], duplicateKeys: [], problems: [{ path, line: 1, cause, reason: cause, pastLimit: false }] };
});

/** Within a line, a branch only makes a value unknown. In a valid file, it is the text of a string. */
function branchesOverLines(text: string): boolean {
  return new RegExp(`^[ \\t]*(?:${TEMPLATE_BRANCH.source})`, "m").test(text) && parseYaml(text, "").problems.length > 0;
}

function withDefaults(text: string): string {
  for (let depth = 0; depth < MAX_NESTED_DEFAULTS && text.includes("${"); depth++) {
    text = text.replace(VARIABLE_WITH_DEFAULT, "$1");
  }
  return text;
}

/** The Kubernetes objects among some documents, with those inside a `List`. */
export function objectsIn(documents: readonly YamlNode[]): YamlNode[] {
  return documents.flatMap((document) => {
    const kind = textAt(document, "kind");
    if (kind?.endsWith("List") && nodeAt(document, "items")) return objectsIn(itemsAt(document, "items"));
    return kind === undefined ? [] : [document];
  });
}

export interface ObjectId {
  /** Empty for the core group. */
  readonly group: string;
  readonly version: string;
  readonly kind: string;
  readonly name: string;
  readonly namespace: string | undefined;
}

export function idOf(object: YamlNode): ObjectId {
  return {
    ...splitApiVersion(textAt(object, "apiVersion") ?? ""),
    kind: textAt(object, "kind") ?? "",
    name: textAt(object, "metadata", "name") ?? "",
    namespace: textAt(object, "metadata", "namespace") || undefined,
  };
}

export function splitApiVersion(apiVersion: string): Pick<ObjectId, "group" | "version"> {
  const slash = apiVersion.lastIndexOf("/");
  return { group: apiVersion.slice(0, Math.max(0, slash)), version: apiVersion.slice(slash + 1) };
}
