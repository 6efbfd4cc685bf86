// Gives a command the allowlist that it lacks, without ever making it delete more than before.
import type { Edit, Fix, PruneSite } from "../../src/model/index.js";
import { isPrunedByDefault, parseEntry, riskOf, type Entry } from "./kinds.js";

const MAX_ADVISED_KINDS = 8;

/** Lists the kinds that the command applies and already prunes. A list replaces the defaults, so it can only narrow them. */
export function allowlistFix(site: PruneSite, sites: readonly PruneSite[]): Fix | undefined {
  const flags = appliedEntries(site, isPrunedByDefault).map((text) => `--prune-allowlist=${text}`);
  const edit = flags.length > 0 ? site.addArguments?.(flags) : undefined;
  if (!edit) return undefined;
  // Where another run of the edited line has a list of its own, or may be given one, these entries would extend it.
  const mayExtendList = (other: PruneSite) =>
    (other.list.state === "present" || other.opaque !== undefined) && isSameLine(other.addArguments?.(flags), edit);
  if (sites.some(mayExtendList)) return undefined;
  return { description: "List the default kinds that the command applies, except the risky ones", edits: [edit] };
}

/** A further sentence for the remedy, with the kinds that the fix leaves out because nothing prunes them today. */
export function unprunedKindsAdvice(site: PruneSite): string {
  const entries = appliedEntries(site, (entry) => !isPrunedByDefault(entry));
  if (entries.length === 0) return "";
  const named = entries.slice(0, MAX_ADVISED_KINDS).join(", ");
  const more = entries.length > MAX_ADVISED_KINDS ? ` and ${entries.length - MAX_ADVISED_KINDS} more` : "";
  return `. It also applies ${named}${more}, which it never prunes today: list such a kind only if it should start to`;
}

function appliedEntries({ appliedKinds }: PruneSite, isWanted: (entry: Entry) => boolean): string[] {
  return (appliedKinds?.() ?? []).filter((text) => {
    const entry = parseEntry(text);
    return entry && !riskOf(entry) && isWanted(entry);
  });
}

function isSameLine(a: Edit | undefined, b: Edit): boolean {
  return a?.path === b.path && a.line === b.line;
}
