import { defineRule } from "../../src/model/index.js";
import { builtInNamed, formatEntry, neverExisted, parseEntry } from "./kinds.js";
import { locatedAtWord, errorOutsideTests, replacementFix } from "./violations.js";

export default defineRule({
  id: "prune/invalid-allowlist",
  summary: "An allowlist is refused, so nothing is applied.",
  gates: true,

  *check({ pruneSites }) {
    for (const site of pruneSites) {
      const { key, subject, at, list } = site;
      const severity = errorOutsideTests(site);
      if (list.besideApplySet && list.entries.length > 0) {
        const message = `${subject} has both an allowlist and an ApplySet, which refuses one, so nothing is applied. Remove the list: an ApplySet tracks its own kinds.`;
        const related = list.entries.slice(0, 1).map((entry) => ({ at: entry.at, note: "the list" }));
        yield { key: `applyset ${key}`, renamable: true, subject, at, severity, message, related };
        continue;
      }

      for (const entry of list.entries) {
        const flaw = flawOf(entry.text);
        if (!flaw) continue;
        const intended = intendedEntries(entry.text);
        const remedy = intended
          ? `Write ${intended.join(" and ")}`
          : "Write GROUP/VERSION/KIND, as in core/v1/ConfigMap";
        yield {
          ...locatedAtWord(site, entry),
          severity,
          message: `${subject} lists "${entry.text}", which ${flaw}. kubectl refuses it, and nothing is applied. ${remedy}.`,
          fix: () => replacementFix([entry], intended),
        };
      }
    }
  },
});

function flawOf(text: string): string | undefined {
  if (text.includes(",")) return "joins entries with a comma where each must stand alone";
  const entry = parseEntry(text);
  if (!entry) return "does not have three parts";
  if (/[A-Z]/.test(entry.version)) return "has an upper-case version";
  if (!/^[A-Za-z]\w*$/.test(entry.kind)) return "does not end in the name of a kind";
  return neverExisted(entry) ? `names a kind that the group ${entry.group} never had` : undefined;
}

/** The valid entries that the author must have meant. Undefined if there is any doubt. */
function intendedEntries(text: string): string[] | undefined {
  const intended = text.split(",").map((part) => (flawOf(part.trim()) ? corrected(part.trim()) : part.trim()));
  return intended.every((part) => part !== undefined) ? intended : undefined;
}

function corrected(text: string): string | undefined {
  const parts = text.split("/");
  const name = parts.pop() ?? "";
  const version = /^v\d/i.test(parts.at(-1) ?? "") ? parts.pop()?.toLowerCase() : undefined;
  const [group, ...more] = parts;
  if (more.length > 0) return undefined;
  if (group?.includes("."))
    return version && !flawOf(`${group}/${version}/${name}`) ? `${group}/${version}/${name}` : undefined;

  const known = builtInNamed(name);
  if (!known) return undefined;
  // `serving/v1/Service` may be a custom kind whose group is cut short, so only Kubernetes' own groups are corrected.
  const isOwnGroup =
    !group || /^(core|apps|batch|autoscaling|policy)$/i.test(group) || known.group.startsWith(`${group}.`);
  if (!isOwnGroup) return undefined;
  const keepsVersion = version !== undefined && (group || "core").toLowerCase() === known.group.split(".")[0];
  return formatEntry(keepsVersion ? { ...known, version } : known);
}
