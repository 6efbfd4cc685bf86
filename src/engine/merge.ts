import type { AccessChange, AccessEntry, Difference, Report } from "../model/index.js";
import { mostSevereFirst } from "./candidates.js";

interface Located {
  readonly path: string;
  readonly line?: number;
  readonly fingerprint?: string;
}

/** From the reports of one head against two parents, the report of what the merge itself introduces. */
export function newToBoth(first: Report, second: Report): Report {
  const isNew = isAmong(second.findings);
  const isAdded = isAmong(second.waived.filter(({ added }) => added));
  const isTouched = isAmong(second.skipped.filter(({ touched }) => touched));
  return {
    ...first,
    findings: first.findings.filter(isNew),
    preexisting: mostSevereFirst([...first.preexisting, ...first.findings.filter((finding) => !isNew(finding))]),
    waived: first.waived.map((finding) => ({ ...finding, added: finding.added && isAdded(finding) })),
    rejectedWaivers: first.rejectedWaivers.filter(isAmong(second.rejectedWaivers)),
    lapsed: first.lapsed.filter(isAmong(second.lapsed)),
    loosened: first.loosened.filter(isAmong(second.loosened)),
    hiddenByConfig: first.hiddenByConfig.filter(isAmong(second.hiddenByConfig)),
    skipped: first.skipped.map((skip) => ({ ...skip, touched: skip.touched && isTouched(skip) })),
    ...(first.access && second.access && { access: commonAccess(first.access, second.access) }),
  };
}

function commonAccess(first: AccessChange, second: AccessChange): AccessChange {
  const keyOf = (entry: AccessEntry) => JSON.stringify({ ...entry, path: undefined, line: undefined });
  const inBoth = <Entry extends AccessEntry>(entries: readonly Entry[], others: readonly Entry[]) => {
    const keys = new Set(others.map(keyOf));
    return entries.filter((entry) => keys.has(keyOf(entry)));
  };
  const common = <Entry extends AccessEntry>(a: Difference<Entry>, b: Difference<Entry>) => ({
    added: inBoth(a.added, b.added),
    removed: inBoth(a.removed, b.removed),
  });
  return { calls: common(first.calls, second.calls), grants: common(first.grants, second.grants) };
}

function isAmong(entries: readonly Located[]): (entry: Located) => boolean {
  const keyOf = ({ path, line, fingerprint }: Located) => fingerprint ?? `${line}:${path}`;
  const keys = new Set(entries.map(keyOf));
  return (entry) => keys.has(keyOf(entry));
}
