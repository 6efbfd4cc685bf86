import type { Checked, Finding } from "../../model/index.js";
import { code } from "../../report/markdown-text.js";
import { count, tallyChecked, tallyFindings } from "../../report/tally.js";
import type { CompletedVerdict } from "../verdict/verdict.js";
import { bytes, link, listWithin, name, paragraphs, prose, type Commit } from "../markdown/text.js";

/** What every later section is sure to get, however long the ones before it are. */
const RESERVED_BYTES = 1500;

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
    const shown = list && isFolded ? paragraphs("<details><summary>Details</summary>", list, "</details>") : list;
    if (opening || shown) parts.push(paragraphs(top, shown));
  }
  return paragraphs(...parts);
}

function reportSections(commit: Commit, { report, files }: CompletedVerdict): Section[] {
  const checkedItem = (entry: Checked) =>
    `- ${name(entry.subject)} at ${link(commit, entry)}: **${entry.state}** (${prose(entry.why)})`;
  // Old debt is only counted: a list of it would read as this change's faults.
  const listed = [
    ...report.checked.filter(({ path }) => files.has(path)),
    ...report.checked.filter(({ path, state }) => !files.has(path) && state !== "violates"),
  ];
  const faulty = new Set(report.findings.map(({ path }) => path));
  const skipped = report.skipped.filter((file) => file.touched);
  const otherSkipped = report.skipped.length - skipped.length;

  return [
    { heading: "New findings", items: (room) => findingItems(commit, report.findings, room) },
    {
      heading: "Waivers that this change adds",
      items: () =>
        report.waived
          .filter(({ added }) => added)
          .map((waived) => `- ${code(waived.rule)} at ${link(commit, waived)}: ${prose(waived.reason)}`),
    },
    {
      heading: "Waivers that don't count",
      items: () =>
        report.rejectedWaivers
          .filter(({ path }) => files.has(path) || faulty.has(path))
          .map((waiver) => `- ${link(commit, waiver)}: ${prose(waiver.why)}`),
    },
    { heading: "No longer checked after this change", items: () => report.lapsed.map(checkedItem) },
    {
      heading: "Skipped",
      opening:
        otherSkipped > 0 ? `${count(otherSkipped, "file")} outside this change could not be analysed.` : undefined,
      items: () => skipped.map((file) => `- ${link(commit, file)} ${prose(file.reason)}`),
    },
    {
      heading: "Old debt",
      opening:
        report.preexisting.length > 0
          ? `The base already had ${tallyFindings(report.preexisting)}. Old debt never blocks; ${code("ctrlvet check")} lists it.`
          : undefined,
      items: () => [],
    },
    {
      heading: "Checked",
      opening: `${tallyChecked(report.checked)}.`,
      items: () => listed.map(checkedItem),
      isFolded: true,
    },
  ];
}

/** Every finding's rule and place come before any finding's message. */
function findingItems(commit: Commit, findings: readonly Finding[], room: number): string[] {
  const heading = (finding: Finding, place: string) => `- **${finding.severity}** ${code(finding.rule)} at ${place}`;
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
