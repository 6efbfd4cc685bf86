import { displayText, replaceHoles } from "../../../lang/shell/unknown.js";
import { nodeAt, idOf, keyLine, objectsIn, skipProblems, textAt, type YamlNode } from "../../../lang/yaml/index.js";
import type { PruneSite, Scan, SourceFile } from "../../../model/index.js";
import { parseRenderings } from "../templated-yaml.js";
import { isDefaultedInGo } from "./defaults.js";
import type { PruneFields } from "../prune-fields.js";
import { fieldsFromKeys, fieldsFromSchema, hasDefault, schemasOf, type Schema } from "./fields.js";
import { hasListLikeKey, isGiven, isTemplated, literalEntries } from "./list.js";
import { isPatch } from "./patches.js";

/** Kubernetes' own groups, and the controllers that delete only what they track. */
const EXEMPT_GROUP = /^[^.]*$|(^|\.)(k8s\.io|fluxcd\.io|fluxcd\.controlplane\.io|argoproj\.io)$/;

/** Kubernetes reads YAML 1.1. */
const TRUE = /^(true|yes|on)$/i;

export function manifestSites(scan: Scan, files: readonly SourceFile[], known: readonly PruneFields[]): PruneSite[] {
  return files.flatMap((file) => {
    if (isPatch(scan, file.path)) return [];
    const renderings = parseRenderings(file, "prune");
    skipProblems(scan, renderings[0]?.problems ?? []);
    // A list that any branch of a template gives counts as given.
    const sites = new Map<string, PruneSite>();
    for (const object of renderings.flatMap(({ documents }) => objectsIn(documents))) {
      for (const site of sitesOf(scan, object, known)) {
        const key = `${site.at.line} ${site.key}`;
        if (!sites.has(key) || site.list.state === "present") sites.set(key, site);
      }
    }
    return [...sites.values()];
  });
}

function sitesOf(scan: Scan, object: YamlNode, known: readonly PruneFields[]): PruneSite[] {
  const id = idOf(object);
  const describes = ({ group = id.group, version = id.version, kind }: Omit<PruneFields, "enabled">) =>
    group === id.group && version === id.version && kind === id.kind;
  const declared = known.filter(describes);
  const guessed = EXEMPT_GROUP.test(id.group) ? [] : [...fieldsFromKeys(id.kind, nodeAt(object, "spec"))];
  if (declared.length === 0 && guessed.length === 0) return [];

  const schemas = schemasOf(scan)(id.kind).filter(describes);
  const inSchemas = schemas.flatMap((schema) => [...fieldsFromSchema(schema)]);
  const candidates = [...declared, ...inSchemas, ...guessed];
  const switches = new Map(
    candidates.flatMap(({ enabled }) => (enabled ? [[enabled.join("."), enabled] as const] : [])),
  );
  // Where something says which field prunes, another that is merely called `prune` does not.
  const named = new Set([...declared, ...inSchemas].flatMap(({ enabled }) => enabled?.join(".") ?? []));

  return [...switches].flatMap(([name, enabled]) => {
    if (!TRUE.test(textAt(object, ...enabled) ?? "") || (named.size > 0 && !named.has(name))) return [];
    const matching = candidates.filter((fields) => (fields.enabled?.join(".") ?? name) === name);
    const fields = matching.find(({ allowlist }) => allowlist);
    const { list, opaque } = fields?.allowlist
      ? declaredList(scan, object, fields.allowlist, () => isDefaulted(scan, matching, schemas))
      : undeclaredList(matching.some(({ defaulted }) => defaulted) || hasListLikeKey(object, enabled));
    // Only its name says that this list is kubectl's, so entries of another shape may be right.
    const isGuess = fields !== undefined && guessed.includes(fields);
    return {
      form: "manifest",
      subject: displayText(`${id.kind} ${id.name}`).trim(),
      key: replaceHoles(`${id.group}/${id.kind}/${id.name}`, "?"),
      at: { path: object.path, line: keyLine(object, enabled), statementLine: object.line },
      live: true,
      scope: { by: [], always: [], isMissing: false },
      list: { ...list, entries: list.entries.filter(({ text }) => !isGuess || text.split("/").length === 3) },
      opaque,
      evidence: fields?.at && [{ at: fields.at, note: "the list's field" }],
    } satisfies PruneSite;
  });
}

type Listing = Pick<PruneSite, "list" | "opaque">;

function declaredList(scan: Scan, object: YamlNode, fieldPath: readonly string[], isFilledIn: () => boolean): Listing {
  const list = { entries: literalEntries(scan, object, fieldPath), holder: fieldPath.join(".") };
  if (isTemplated(object, fieldPath))
    return { list: { ...list, state: "absent" }, opaque: { what: "a templated list", onlyScriptArguments: false } };
  return { list: { ...list, state: isGiven(scan, object, fieldPath) || isFilledIn() ? "present" : "absent" } };
}

function undeclaredList(seemsToHaveOne: boolean): Listing {
  return { list: { state: seemsToHaveOne ? "present" : "undeclared", entries: [] } };
}

function isDefaulted(scan: Scan, descriptions: readonly PruneFields[], schemas: readonly Schema[]): boolean {
  return descriptions.some(({ defaulted, allowlist, goName }) => {
    if (!allowlist) return defaulted;
    return (
      schemas.some((schema) => hasDefault(schema, allowlist)) || isDefaultedInGo(scan, goName ?? allowlist.at(-1) ?? "")
    );
  });
}
