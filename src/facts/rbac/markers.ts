// Reads `+kubebuilder:rbac` markers as controller-gen does. It checks no names, and neither does this.
import type { GoFile } from "../../lang/go/index.js";
import type { RbacMarker } from "../../model/index.js";

/** Strings and block comments are matched too, so that a marker inside one is passed over. */
const LINE_COMMENT = /\/\/[ \t]*(.*)|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`]*`|\/\*[^]*?\*\//g;
const PREFIX = "+kubebuilder:rbac:";
const ARGUMENT = /(\w+)=((?:\{[^}]*\}|"[^"]*"|[^,])*)/g;

/** Those for resources. One with `urls` has no group. */
export function markersIn(file: GoFile): RbacMarker[] {
  return [...file.source.text.matchAll(LINE_COMMENT)].flatMap(({ 1: comment, index }) => {
    if (!comment?.startsWith(PREFIX)) return [];
    const written = new Map([...comment.matchAll(ARGUMENT)].map(([, name, value = ""]) => [name, itemsOf(value)]));
    const listed = (name: string) => written.get(name)?.filter(Boolean) ?? [];
    const groups = [...new Set(written.get("groups")?.map((group) => (group === "core" ? "" : group)))];
    const marker = { groups, resources: listed("resources"), verbs: listed("verbs") };
    if (Object.values(marker).some((list) => list.length === 0)) return [];
    const line = file.source.lineAt(index);
    return { ...marker, at: { path: file.path, line }, ignoredIn: ignoredPlaceOf(file, index, line) };
  });
}

/** `a;b` or `{a,b}`. An empty item counts only if it is quoted or alone: a trailing `;` is common. */
function itemsOf(value: string): string[] {
  const items = value.split(/[{},;]/).flatMap((item) => item.trim() || []);
  return items.length > 0 ? items.map((item) => item.replace(/^["`]|["`]$/g, "")) : [""];
}

function ignoredPlaceOf(
  { source, outline: { chunks } }: GoFile,
  offset: number,
  line: number,
): RbacMarker["ignoredIn"] {
  if (chunks.some(({ start, end }) => start < offset && offset < end)) return "declaration";
  let below = line + 1;
  while (source.line(below)?.trimStart().startsWith("//")) below++;
  return /^(func|type|var|const)\b/.test(source.line(below) ?? "") ? "doc comment" : undefined;
}
