import { count, remember, type Checked, type Finding, type Report, type Skipped } from "../../model/index.js";
import { describeAccess } from "../../report/access.js";
import { code } from "../../report/markdown-text.js";
import { describeSources } from "../../report/sources.js";
import { tallyChecked, tallyFindings } from "../../report/tally.js";
import type { CompletedVerdict } from "../verdict/verdict.js";
import { bytes, folded, link, listWithin, name, paragraphs, prose, type Commit } from "../markdown/text.js";

/** What every later section is sure to get, however long the ones before it are. */
const RESERVED_BYTES = 1500;

const STATES = { conforms: "fine", violates: "has a finding", exempt: "exempt", unknown: "unknown" };

interface Section {
  readonly heading: string;
  readonly opening?: string;
  readonly isFolded?: boolean;
  /** The list's items, given the bytes that they may take. */
  readonly items: (room: number) => string[];
}

/** A report as the body of a check's summary, within a budget of bytes. */
export function renderReport(commit: Commit, verdict: CompletedVerdict, budget: number): string {
  const sections = reportSections(commit, verdict);
  const parts: string[] = [];
  for (const [index, { heading, opening, isFolded, items }] of sections.entries()) {
    const top = paragraphs(`### ${heading}`, opening);
    const room =
      budget - bytes(paragraphs(...parts, top)) - (sections.length - index) * RESERVED_BYTES + RESERVED_BYTES / 2;
    const list = listWithin(room, items(room));
    const shown = isFolded ? folded("Details", list) : list;
    if (opening || shown) parts.push(paragraphs(top, shown));
  }
  return paragraphs(...parts);
}

/** What needs action comes first, then what a reviewer must weigh, then what is only for the record. */
function reportSections(commit: Commit, verdict: CompletedVerdict): Section[] {
  const { report, files } = verdict;
  const faults = report.findings.filter(({ severity }) => severity !== "note");
  const notes = report.findings.filter(({ severity }) => severity === "note");
  const faulty = new Set(report.findings.map(({ path }) => path));
  return [
    { heading: "New findings", items: (room) => findingItems(commit, faults, room) },
    {
      heading: "Waivers that don't count",
      items: () =>
        report.rejectedWaivers
          .filter(({ path }) => files.has(path) || faulty.has(path))
          .map((waiver) => `- ${link(commit, waiver)}: ${prose(waiver.why)}`),
    },
    ...weakeningSections(commit, report),
    {
      heading: "What this change does to access",
      items: () => describeAccess(report.access, name).map((line) => `- ${line}`),
    },
    {
      heading: "Settings that the policy overrules",
      // They may be in the base branch's config, so a link into the head could miss.
      items: () => report.ignoredLoosenings.map(({ path, line, why }) => `- ${name(`${path}:${line}`)}: ${prose(why)}`),
    },
    {
      heading: "Skipped",
      items: () =>
        skippedItems(
          commit,
          report.skipped.filter(({ touched }) => touched),
        ),
    },
    {
      heading: "Notes",
      opening: notes.length > 0 ? `${count(notes.length, "note")}, for information. A note never blocks.` : undefined,
      items: (room) => findingItems(commit, notes, room),
      isFolded: true,
    },
    {
      heading: "Not from this change",
      opening:
        report.preexisting.length > 0
          ? `The base branch already had ${tallyFindings(report.preexisting)}, which can't block this change. ${code("ctrlvet check --verbose")} lists them all.`
          : undefined,
      items: () => [],
    },
    checkedSection(commit, verdict),
  ];
}

function weakeningSections(commit: Commit, { waived, loosened, hiddenByConfig, lapsed }: Report): Section[] {
  return [
    {
      heading: "Waivers that this change adds",
      items: () =>
        waived
          .filter(({ added }) => added)
          .map(
            (finding) =>
              `- ${describeFinding(finding, link(commit, finding))}, with the reason "${prose(finding.reason)}". It hides: ${prose(finding.message)}`,
          ),
    },
    {
      heading: "How this change loosens the config",
      items: () => loosened.map((edit) => `- ${link(commit, edit)} ${prose(edit.why)}`),
    },
    {
      heading: "What that config would hide or lower, once merged",
      items: (room) => findingItems(commit, hiddenByConfig, room),
    },
    {
      heading: "No longer checked after this change",
      items: () =>
        lapsed.map((entry) => {
          const hides = entry.hides.length > 0 ? `. That hides ${entry.hides.map(code).join(", ")}` : "";
          return checkedItem(commit, entry) + hides;
        }),
    },
  ];
}

/** One for each file. */
function skippedItems(commit: Commit, skipped: readonly Skipped[]): string[] {
  const reasons = new Map<string, string[]>();
  for (const { path, reason } of skipped) remember(reasons, path, () => []).push(reason);
  return [...reasons].map(([path, all]) => `- ${link(commit, { path })} ${prose(all.join("; "))}`);
}

function checkedSection(commit: Commit, { report, files }: CompletedVerdict): Section {
  const elsewhere = report.checked.filter(({ path }) => !files.has(path));
  // Old debt is only counted: a list of it would read as this change's faults.
  const listed = [
    ...report.checked.filter(({ path }) => files.has(path)),
    ...elsewhere.filter(({ state }) => state === "unknown"),
    ...elsewhere.filter(({ state }) => state === "conforms" || state === "exempt"),
  ];
  // These are the same on every pull request, so they get no heading of their own.
  const untouched = skippedItems(
    commit,
    report.skipped.filter(({ touched }) => !touched),
  );
  const idle = (report.idleRules ?? []).map(({ rule, why }) => `- ${code(rule)} ${prose(why)}`);
  const isEmpty = report.checked.length === 0 && report.findings.length === 0;
  const tally = isEmpty
    ? "Nothing: no rule that is on found anything in the repository that it applies to."
    : `${tallyChecked(report.checked)}.`;
  const gaps =
    untouched.length > 0
      ? ` ${count(untouched.length, "file")} outside this change could not be analysed in full.`
      : "";
  return {
    heading: "Checked",
    opening: paragraphs(tally + gaps, describeSources(report, name)),
    items: () => [...idle, ...listed.map((entry) => checkedItem(commit, entry)), ...untouched],
    isFolded: true,
  };
}

function checkedItem(commit: Commit, entry: Checked): string {
  return `- ${name(entry.subject)} at ${link(commit, entry)}: **${STATES[entry.state]}** (${prose(entry.why)})`;
}

function describeFinding({ severity, rule }: Finding, place: string): string {
  return `**${severity}** ${code(rule)} at ${place}`;
}

/** Every finding's rule and place come before any finding's message. */
function findingItems(commit: Commit, findings: readonly Finding[], room: number): string[] {
  const heading = (finding: Finding, place: string) => `- ${describeFinding(finding, place)}`;
  const items = findings.map((finding) => heading(finding, name(`${finding.path}:${finding.line}`)));
  let spare = room - bytes(items.join("\n")) - 100;
  for (const [index, finding] of findings.entries()) {
    const full = `${heading(finding, link(commit, finding))}: ${prose(finding.message)}`;
    spare -= bytes(full) - bytes(items[index] ?? "");
    if (spare < 0) break;
    items[index] = full;
  }
  return items;
}
