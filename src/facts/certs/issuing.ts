// What cert-manager is asked to issue, and by which Issuers.
import { scalarsIn, textAt } from "../../lang/yaml/index.js";
import type { YamlNode } from "../../lang/yaml/index.js";
import { UNKNOWN } from "../../model/index.js";
import type { Certificate, Issuer, ObjectSummary } from "../../model/index.js";
import { fieldAt, fieldsAt } from "./field.js";

/** An object's YAML, and what all kinds have in common. */
export interface SummarizedObject {
  readonly node: YamlNode;
  readonly group: string;
  readonly object: ObjectSummary;
}

const ISSUER_FLAG = /^--?[\w-]*issuer[\w-]*=(.+)/;

export function certificateOf({ node, object }: SummarizedObject): Certificate {
  const usages = fieldsAt(node, "spec", "usages").map(({ text }) => text);
  return {
    ...object,
    secretName: fieldAt(node, "spec", "secretName") ?? { text: UNKNOWN, at: object.at },
    dnsNames: fieldsAt(node, "spec", "dnsNames"),
    forClientsOnly: usages.includes("client auth") && !usages.includes("server auth"),
  };
}

/** Few installs need to know who names an Issuer, so the search waits until a rule asks. */
export function issuersOf(issuers: readonly SummarizedObject[], all: readonly SummarizedObject[]): Issuer[] {
  let named: ReadonlySet<string> | undefined;
  const users = all.filter(({ object }) => object.kind !== "CustomResourceDefinition");
  const search = () => new Set(users.flatMap(({ node }) => issuerNamesIn(node)));
  return issuers.map(({ object }) => ({ ...object, isNamed: () => (named ??= search()).has(object.name) }));
}

/** The values of keys, variables and flags such as `issuerRef`, `ISSUER_NAME` and `--issuer`. */
function issuerNamesIn(node: YamlNode): string[] {
  if (node.kind === "scalar") return ISSUER_FLAG.exec(node.text)?.slice(1) ?? [];
  if (node.kind === "list") return node.items.flatMap(issuerNamesIn);
  if (node.kind !== "map") return [];
  return [...node.entries].flatMap(([key, { value }]) => {
    const label = key === "value" ? (textAt(node, "name") ?? key) : key;
    return /issuer/i.test(label) ? Array.from(scalarsIn(value), ({ text }) => text) : issuerNamesIn(value);
  });
}
