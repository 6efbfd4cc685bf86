import { rules } from "../../rules/index.js";
import { rank } from "../model/index.js";
import type { CheckedSubject, Checked, Config, Finding, RejectedWaiver, Report, Tree } from "../model/index.js";
import { analyse, byPlace, type Analysis, type Raised } from "./analyse.js";
import { analyseBase } from "./base.js";
import { introduced, lapsed, type Renames } from "./compare.js";
import { policyOf } from "./policy.js";
import { proveFixes } from "./prove-fixes.js";
import { countWaivers } from "./waivers.js";

export interface Change {
  readonly head: Tree;
  /** The merge-base. A file that the change leaves alone must be the same `SourceFile` in both trees. */
  readonly base?: Tree;
  readonly renames?: Renames;
  readonly config: Config;
  /** Where the trees lie below the folder that the config belongs to, ending in `/`. */
  readonly prefix?: string;
}

/** Judges one tree, or what a change introduces. The CLI, the Action and the App all end here. */
export async function review(change: Change): Promise<Report> {
  const { config, renames } = change;
  const policy = await policyOf(config, change.base !== undefined, change.prefix);
  const head = await analyse(change.head, policy);
  const base = change.base && (await analyseBase(change.base, head, policy));

  const added = base ? addedWaivers(head, base, renames) : new Set<Raised>();
  const disallowed = config.waivers === "base" ? added : new Set<Raised>();
  const standing = head.raised.filter((raised) => !raised.waiver || disallowed.has(raised));
  const fresh = base
    ? introduced({ ...head, raised: standing }, { ...base, raised: base.raised.filter((r) => !r.waiver) }, renames)
    : new Set(standing);
  const fixes = await proveFixes([...fresh], head, policy);

  const isTouched = (path: string) => change.head.files.get(path) !== change.base?.files.get(path);
  return {
    version: 1,
    findings: gravestFirst(
      [...fresh].map((raised) => (fixes.has(raised) ? { ...raised.finding, fix: fixes.get(raised) } : raised.finding)),
    ),
    preexisting: gravestFirst(standing.filter((raised) => !fresh.has(raised) && isDebt(raised)).map((r) => r.finding)),
    waived: head.raised.flatMap((raised) =>
      raised.waiver && !disallowed.has(raised)
        ? [{ ...raised.finding, reason: raised.waiver.reason, ...(base && { added: added.has(raised) }) }]
        : [],
    ),
    rejectedWaivers: rejectedWaivers(standing),
    checked: head.accounts.map(toChecked).sort(byPlace),
    lapsed: base ? lapsed(head, base, renames).map(toChecked).sort(byPlace) : [],
    skipped: head.skipped.map((skip) => (base ? { ...skip, touched: isTouched(skip.path) } : skip)).sort(byPlace),
  };
}

/** The findings whose waiver came with the change, rather than standing in the base, used or not. */
function addedWaivers(head: Analysis, base: Analysis, renames: Renames = new Map()): Set<Raised> {
  const waivedIn = (side: Analysis) => ({ ...side, raised: side.raised.filter((raised) => raised.waiver) });
  const formerPaths = new Map([...renames].map(([from, to]) => [to, from]));
  const isNewComment = ({ finding: { path, rule }, waiver }: Raised) =>
    countWaivers(head.tree.files.get(path), rule, waiver?.reason ?? "") >
    countWaivers(base.tree.files.get(formerPaths.get(path) ?? path), rule, waiver?.reason ?? "");
  return new Set([...introduced(waivedIn(head), waivedIn(base), renames)].filter(isNewComment));
}

function rejectedWaivers(standing: readonly Raised[]): RejectedWaiver[] {
  const why = "the change itself adds it, and the config says `waivers: base`.";
  const all = standing.flatMap(({ finding, waiver, rejectedWaivers }) =>
    waiver ? [{ path: finding.path, line: waiver.line, why }] : rejectedWaivers,
  );
  return [...new Map(all.map((rejected) => [`${rejected.path}:${rejected.line}`, rejected])).values()];
}

/** A rule about changes has nothing to say of what the base had too. */
function isDebt({ finding }: Raised): boolean {
  return !rules.some((rule) => rule.id === finding.rule && rule.needsBase);
}

function gravestFirst(findings: Finding[]): Finding[] {
  return findings.sort((a, b) => rank(b.severity) - rank(a.severity) || byPlace(a, b));
}

function toChecked({ kind, subject, path, line, state, why }: CheckedSubject): Checked {
  return { kind, subject, path, line, state, why };
}
