// Reads the types of API packages as controller-gen does.
import { declaredType, loadGo, type GoFile } from "../../lang/go/index.js";
import { regularPluralOf, type OwnResource, type Scan, type SourceFile } from "../../model/index.js";
import { kindOf } from "../controllers/go/index.js";

const EMBEDS_TYPE_META = /^\s*(\w+\.)?TypeMeta\b/m;
const EMBEDS_OBJECT_META = /^\s*(\w+\.)?ObjectMeta\b/m;
/** controller-gen knows English's irregular plurals, such as `indices` and `data`, and we don't. */
const MAY_BE_IRREGULAR = /([aiofxz]|[^s]s|fe|um|man|child|person)$/i;

/** One for each type that is a whole object. Its plural is empty if only a CRD could tell. */
export function resourcesOfTypes(scan: Scan, groupFiles: readonly SourceFile[]): OwnResource[] {
  const program = loadGo(scan);
  const packages = new Set(groupFiles.map((source) => program.file(source).package));
  return [...packages].flatMap((home) => {
    const types = home.filesMentioning("TypeMeta").flatMap(objectTypesIn);
    // They all have one group, so only one is parsed.
    const first = types[0] && home.lookUp(types[0].kind);
    const group = first?.kind === "type" ? kindOf(declaredType(first))?.group : undefined;
    return group === undefined ? [] : types.map((type) => ({ ...type, group }));
  });
}

function objectTypesIn({ source, outline: { chunks } }: GoFile): Omit<OwnResource, "group">[] {
  const { text } = source;
  const specs = chunks.flatMap((chunk) => specsOf(chunk, text));
  return specs.flatMap(({ name: kind, start, end }, index) => {
    const declaration = text.slice(start, end);
    if (!kind || !EMBEDS_TYPE_META.test(declaration) || !EMBEDS_OBJECT_META.test(declaration)) return [];

    const comments = text.slice(specs[index - 1]?.end, start);
    const path = /\+(?:kubebuilder:resource:(?:.*,)?path|resourceName)="?([a-z\d-]+)/.exec(comments)?.[1];
    const plural = path ?? (MAY_BE_IRREGULAR.test(kind) ? "" : regularPluralOf(kind));
    const isNamespaced = !/\+(kubebuilder:resource:(.*,)?scope="?Cluster|genclient:nonNamespaced)/.test(comments);
    return { kind, plural, isNamespaced, crds: [], types: [{ path: source.path, line: source.lineAt(start) }] };
  });
}

/** A declaration, which has a name if it is a type's, or each struct of a `type ( … )` group. */
function specsOf({ keyword, names, start, end }: GoFile["outline"]["chunks"][number], text: string) {
  if (!text.startsWith("type (", start)) return [{ name: keyword === "type" ? names[0] : undefined, start, end }];
  const structs = text.slice(start, end).matchAll(/^\t(\w+) struct \{\n[^]*?^\t\}/gm);
  return [...structs].map(({ 0: whole, 1: name, index }) => ({
    name,
    start: start + index,
    end: start + index + whole.length,
  }));
}
