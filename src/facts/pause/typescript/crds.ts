// What the repository's CRDs add to a kind: its proper name, and a pause field that no code reads.
import { isSourceScript } from "../../../lang/typescript/files.js";
import { fieldOf, locate, type Program, stringOf, type Value } from "../../../lang/typescript/index.js";
import {
  entriesAt,
  nodeAt,
  itemsAt,
  locationOf,
  objectsIn,
  parseManifestFile,
  textAt,
} from "../../../lang/yaml/index.js";
import {
  isBuiltInGroup,
  type Kind,
  type Location,
  PAUSE_FIELDS,
  perScan,
  type Reconciler,
  type Scan,
  type SourceFile,
  obligationOf,
} from "../../../model/index.js";
import { isFieldRead } from "./field-reads.js";
import type { PauseHandling } from "./handling.js";

interface Crd {
  readonly kind: string | undefined;
  /** The fields of `spec`, in every version. */
  readonly fields: readonly { readonly name: string; readonly at: Location }[];
}

const SPEC_FIELDS = ["openAPIV3Schema", "properties", "spec", "properties"];

const crdFilesOf = perScan((scan) =>
  scan.find((path) => /\.(ya?ml|json)$/.test(path) || isSourceScript(path), ["CustomResourceDefinition"]),
);

/** The facts about a reconciler's kind, which `file` spells in full or as a plural. */
export function aboutKind(
  program: Program,
  spelled: Kind | undefined,
  file: SourceFile,
  handling: PauseHandling,
): Partial<Reconciler> {
  if (!spelled) return {};
  const own = !isBuiltInGroup(spelled.group);
  const crd = own ? crdOf(program, spelled) : undefined;
  const kind = { ...spelled, name: crd?.kind ?? singularIn(file, spelled.name) };
  const obligation = obligationOf(kind, { own, fetchesCluster: false });
  const isUnguarded = obligation === "own" && handling.firstWrite && handling.guards.length === 0;
  return { kind, obligation, unreadSwitch: crd && isUnguarded ? unreadSwitchOf(program.scan, crd) : undefined };
}

/** `BrookMachine` for `brookmachines`, if the file spells it anywhere. */
function singularIn(file: SourceFile, plural: string): string {
  if (plural !== plural.toLowerCase()) return plural;
  const isSingular = (word: string) =>
    [`${word}s`, `${word}es`, `${word.slice(0, -1)}ies`].some((form) => form.toLowerCase() === plural);
  return file.text.match(/(?<=\b|V1)[A-Z][A-Za-z\d]*[a-z]\b/g)?.find(isSingular) ?? plural;
}

function crdOf(program: Program, kind: Kind): Crd | undefined {
  const files = crdFilesOf(program.scan).filter((file) => file.mentions(kind.name));
  for (const file of files.filter((each) => !isSourceScript(each.path) && each.mentions(kind.group))) {
    const crd = manifestCrd(file, kind);
    if (crd) return crd;
  }
  const scripts = files.filter(
    (file) => isSourceScript(file.path) && PAUSE_FIELDS.some((field) => file.mentions(field)),
  );
  return scripts
    .flatMap(({ path }) => [...program.exportsOf(path).values()])
    .flatMap((value) => literalCrd(value, kind) ?? [])[0];
}

function manifestCrd(file: SourceFile, { group, name }: Kind): Crd | undefined {
  const spec = objectsIn(parseManifestFile(file).documents)
    .map((node) => nodeAt(node, "spec"))
    .find(
      (each) =>
        textAt(each, "group") === group && ["kind", "plural"].some((key) => textAt(each, "names", key) === name),
    );
  if (!spec) return undefined;
  const schemas = [
    nodeAt(spec, "validation"),
    ...itemsAt(spec, "versions").map((version) => nodeAt(version, "schema")),
  ];
  const entries = schemas.flatMap((schema) => [...entriesAt(schema, ...SPEC_FIELDS)]);
  return {
    kind: textAt(spec, "names", "kind"),
    fields: entries.map(([field, entry]) => ({ name: field, at: locationOf(entry) })),
  };
}

/** Pepr modules often export their CRD as an object, and apply it themselves. */
function literalCrd(value: Value, { group, name }: Kind): Crd | undefined {
  const spec = fieldOf(value, "spec");
  const [kind, plural] = ["kind", "plural"].map((key) => stringOf(fieldOf(fieldOf(spec, "names"), key)));
  const versions = fieldOf(spec, "versions");
  if (stringOf(fieldOf(spec, "group")) !== group || (name !== kind && name !== plural) || versions?.type !== "list")
    return undefined;
  const fields = versions.items.flatMap((version) => {
    const properties = SPEC_FIELDS.reduce(fieldOf, fieldOf(version.value, "schema"));
    return properties?.type === "struct" ? [...properties.slots] : [];
  });
  return { kind, fields: fields.map(([field, slot]) => ({ name: field, at: locate(slot.node) })) };
}

function unreadSwitchOf(scan: Scan, { fields }: Crd): Reconciler["unreadSwitch"] {
  const offered = fields.filter(({ name }) => PAUSE_FIELDS.includes(name));
  const [first] = offered;
  if (!first || offered.some(({ name }) => isFieldRead(scan, name))) return undefined;
  return { field: `spec.${first.name}`, at: first.at };
}
