// Makes a house rule one that the engine runs like any other.
import {
  remember,
  type CheckedSubject,
  type FactName,
  type Facts,
  type Family,
  type HouseRule,
  type RuleRemark,
  type Violation,
} from "../model/index.js";
import { compileRule, judge, type CompiledRule, type Judgement, type Verdict } from "./judge.js";
import { entryOf, subjectsOf, type Subject } from "./subjects.js";
import { Unknown } from "./value.js";

/** Each rule is a family of its own, so that only the facts which it reads are computed for it. */
export function familyOf(house: HouseRule): Family {
  const id = `house/${house.id}` as const;
  const compiled = compileRule(house);
  const judgements = new WeakMap<Facts, Judgement>();
  const judgementOn = (facts: Facts) => remember(judgements, facts, () => judge(compiled, subjectsOf(house, facts)));
  return {
    name: "house",
    needs: needsOf(house, compiled),
    rules: [{ id, summary: house.message, house, check: (facts) => violationsIn(judgementOn(facts), house) }],
    account: (facts) => account(judgementOn(facts), id, house.each === "call" ? facts.controllers.map(entryOf) : []),
    remark: (facts) => remarkOn(judgementOn(facts), id, house),
  };
}

function needsOf({ each }: HouseRule, { when, require }: CompiledRule): FactName[] {
  if (each === "object") return ["installs"];
  const reads = (field: string) => [when, require].some((part) => part?.reads.has(`controller.${field}`));
  return ["controllers", "resources", ...(reads("pausable") ? ["reconcilers" as const] : [])];
}

function violationsIn({ verdicts }: Judgement, { id, message, severity, url }: HouseRule): Violation[] {
  const byFault = new Map<string, Violation & { otherKeys: string[] }>();
  for (const [{ entry, finding }, verdict] of verdicts) {
    if (verdict.state !== "violates" || finding instanceof Unknown) continue;
    const { key, at, related, fault } = finding;
    const { subject } = entry;
    const absence = verdict.absentField === undefined ? "" : ` (${subject} lacks ${verdict.absentField})`;
    const violation = remember(byFault, [placeOf(entry), at.path, at.line, fault].join("\0"), () => ({
      key,
      otherKeys: [],
      renamable: true,
      subject,
      isPerSubject: true,
      at,
      severity,
      message: message + absence,
      url,
      related,
      // Several controllers may reach one call.
      cause: fault === undefined ? undefined : `house/${id} at ${at.path}:${at.line}`,
    }));
    if (key !== violation.key) violation.otherKeys.push(key);
  }
  return [...byFault.values()];
}

/** Of the verdicts on one entry, the last in this list stands. */
const PRECEDENCE: readonly Verdict["state"][] = ["unmatched", "conforms", "unknown", "violates"];

/** @param always Entries to list even if the rule applies to nothing in them. */
function account({ verdicts }: Judgement, rule: string, always: readonly Subject["entry"][]): CheckedSubject[] {
  const worst = new Map<string, { entry: Subject["entry"]; verdict: Verdict }>();
  for (const entry of always) worst.set(placeOf(entry), { entry, verdict: { state: "unmatched" } });
  for (const [{ entry }, verdict] of verdicts) {
    const earlier = worst.get(placeOf(entry))?.verdict.state ?? "unmatched";
    if (PRECEDENCE.indexOf(verdict.state) > PRECEDENCE.indexOf(earlier)) worst.set(placeOf(entry), { entry, verdict });
  }
  return [...worst.values()].map(({ entry: { key, subject, at }, verdict }) => ({
    kind: "house",
    rule,
    key: `${rule} ${key}`,
    subject,
    path: at.path,
    line: at.line,
    state: verdict.state === "unmatched" ? "conforms" : verdict.state,
    why: describe(verdict, rule),
  }));
}

function describe(verdict: Verdict, rule: string): string {
  if (verdict.state === "unknown") return `${rule} can't be decided: ${verdict.why}`;
  if (verdict.state === "unmatched") return `it makes no call that ${rule} forbids`;
  return `it ${verdict.state === "conforms" ? "meets" : "breaks"} ${rule}`;
}

function remarkOn({ verdicts, mistake }: Judgement, rule: string, { each, source }: HouseRule) {
  const remark = (line: number, why: string): RuleRemark => ({ rule, path: source.path, line, why });
  if (mistake) return { mistake: remark(source[mistake.part], `\`${mistake.part}\` ${mistake.why}`) };

  const all = [...verdicts.values()];
  if (all.some(({ state }) => state === "conforms" || state === "violates")) return {};
  if (all.length === 0) return { idle: remark(source.line, `matched nothing: no ${each} was found`) };
  const unknown = all.filter((verdict) => verdict.state === "unknown");
  const [first] = unknown;
  const why = first
    ? `decided nothing: it is unknown for ${unknown.length} of ${all.length} ${each}s, and matches no other. For one, ${first.why}`
    : `matched no ${each} of ${all.length}`;
  return { idle: remark(source.line, why) };
}

function placeOf({ key, at }: Subject["entry"]): string {
  return [key, at.path, at.line].join("\0");
}
