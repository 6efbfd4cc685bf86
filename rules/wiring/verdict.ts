// Each rule gives a verdict on all that it looks at. Its findings and its entries in `checked` both come from those.
import { groupBy, readable } from "../../src/model/index.js";
import type { CheckedSubject, Location, Unresolved, Violation, WiredInstall } from "../../src/model/index.js";

export interface Subject extends Pick<CheckedSubject, "kind" | "key" | "subject"> {
  /** It stays where it is whether the subject is at fault or not. */
  readonly at: Location;
}

export interface Judgement extends Pick<CheckedSubject, "state" | "why"> {
  readonly fault?: Pick<Violation, "at" | "message" | "related" | "cause" | "fix">;
}

export type Verdict = Subject & Judgement;

const WORST_FIRST = ["violates", "unknown", "conforms", "exempt"];

export const conforms = (why: string): Judgement => ({ state: "conforms", why });
export const exempt = (why: string): Judgement => ({ state: "exempt", why });
export const unknown = (why: string): Judgement => ({ state: "unknown", why });
export const violates = (why: string, fault: Judgement["fault"]): Judgement => ({ state: "violates", why, fault });

export function describeDoubt({ reason, at }: Unresolved): string {
  return `${reason} (${at.path}:${at.line})`;
}

/** Why any field of an install's object may differ from what we see. */
export function doubtAboutFields({ name, gaps }: WiredInstall, object: { uncertain: boolean }): string | undefined {
  const gap = gaps.find(({ mayHide }) => mayHide.includes("field"));
  if (gap) return `${name} ${gap.reason}`;
  return object.uncertain ? `in ${name} it depends on a condition that can't be evaluated` : undefined;
}

/** The verdicts on all installs. A fault does not count if an install that builds on the faulty one is without it. */
export function judgeInstalls(
  installs: readonly WiredInstall[],
  judge: (install: WiredInstall) => Verdict[],
): Verdict[] {
  const verdicts = new Map(installs.map((install) => [install, judge(install)]));
  return [...verdicts].flatMap(([install, own]) =>
    own.map((verdict) => {
      for (const outer of verdict.fault ? install.includedBy() : []) {
        const same = verdicts.get(outer)?.filter(({ key }) => key === verdict.key) ?? [];
        // An overlay that drops the subject mends nothing for those who install without it.
        if (same.length === 0 || same.some(({ fault }) => fault)) continue;
        const doubt = same.find(({ state }) => state === "unknown");
        return { ...verdict, fault: undefined, ...(doubt ?? exempt(`${outer.name} repairs it`)) };
      }
      return verdict;
    }),
  );
}

/** The verdicts on each subject, worst first. */
function bySubject(verdicts: readonly Verdict[]): [Verdict, ...Verdict[]][] {
  const sorted = verdicts.toSorted((a, b) => WORST_FIRST.indexOf(a.state) - WORST_FIRST.indexOf(b.state));
  const groups = groupBy(sorted, ({ kind, key }) => `${kind} ${key}`);
  return [...groups.values()].flatMap(([first, ...others]) => (first ? [[first, ...others] as const] : []));
}

/** One for each key, however many installs share the fault. */
export function* violationsOf(verdicts: readonly Verdict[]): Iterable<Violation> {
  for (const [{ key, subject, fault }] of bySubject(verdicts)) {
    if (fault)
      yield { ...fault, key, subject: readable(subject), severity: "warning", message: readable(fault.message) };
  }
}

/** @param verdicts Those of each rule. An entry has the worst state that any gives it, and all reasons for that. */
export function* entriesOf(verdicts: readonly (readonly Verdict[])[]): Iterable<CheckedSubject> {
  const worstOfEach = verdicts.flatMap((own) => bySubject(own).map(([worst]) => worst));
  for (const [{ kind, key, subject, at, state, why }, ...others] of bySubject(worstOfEach)) {
    const reasons = new Set([why, ...others.flatMap((other) => (other.state === state ? other.why : []))]);
    const { path, line } = at;
    yield { kind, key, subject: readable(subject), path, line, state, why: readable([...reasons].join("; ")) };
  }
}
