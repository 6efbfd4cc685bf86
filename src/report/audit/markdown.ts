import { webAddressOf, type AuditHeader } from "../../model/index.js";
import { code, plain } from "../markdown-text.js";
import { withoutWorkflowCommands } from "../printable.js";
import {
  addressOfCommit,
  addressOfLine,
  countCells,
  countHeadings,
  describeChanges,
  describeIdleRule,
  describePlace,
  describeSettings,
  describeTotals,
  idleEverywhere,
  footnotesOn,
  RULE_HEADINGS,
  ruleCells,
  shortCommit,
  titleOf,
  totalsByRule,
  type Footnote,
  type Summary,
} from "./summary/index.js";

const FOOTNOTE_HEADINGS: Readonly<Record<Footnote["label"], string>> = {
  new: "New",
  fixed: "Fixed",
  "no longer reported": "No longer reported",
  ignored: "Ignored settings",
};

export function renderMarkdown(header: AuditHeader, summaries: readonly Summary[]): string {
  const unread = summaries.filter(({ state }) => state === "unread");
  const blocks = [
    `# ${plain(titleOf(header))}`,
    `**${describeTotals(summaries)}**`,
    header.since && plain(describeChanges(header.since, summaries)),
    repositoryTable(header, summaries),
    section(
      "Could not be read",
      unread.map(({ name, coverage }) => `- ${code(name)}: ${plain(coverage)}`),
    ),
    section("Totals by rule", ruleTable(summaries)),
    ...Object.entries(FOOTNOTE_HEADINGS).map(([label, heading]) => section(heading, footnoteList(summaries, label))),
    section(
      "Idle house rules",
      idleEverywhere(summaries).map((remark) => `- ${plain(describeIdleRule(remark))}`),
    ),
    plain(`Audited on ${header.date}. ${describeSettings(summaries)}`),
  ];
  return withoutWorkflowCommands(`${blocks.filter(Boolean).join("\n\n")}\n`);
}

function repositoryTable(header: AuditHeader, summaries: readonly Summary[]): string {
  const headings = countHeadings(header);
  const rows = summaries.map((summary) => [
    link(cell(summary.name), webAddressOf(summary.url)),
    link(cell(shortCommit(summary)), addressOfCommit(summary)) || "-",
    ...countCells(summary, header),
    summary.state === "unread" ? "**Could not be read**" : summary.coverage,
  ]);
  const alignments = ["---", "---", ...headings.map(() => "--:"), "---"];
  return [["Repository", "Commit", ...headings, "Checked"], alignments, ...rows].map(row).join("\n");
}

function ruleTable(summaries: readonly Summary[]): string[] {
  const rows = totalsByRule(summaries).map((total) => [cell(total.rule), ...ruleCells(total)]);
  if (rows.length === 0) return [];
  return [["Rule", ...RULE_HEADINGS], ["---", ...RULE_HEADINGS.map(() => "--:")], ...rows].map(row);
}

function footnoteList(summaries: readonly Summary[], wanted: string): string[] {
  return summaries.flatMap((summary) =>
    footnotesOn(summary)
      .filter(({ label }) => label === wanted)
      .map(({ revision, at, text }) => {
        const place = link(code(describePlace(at)), addressOfLine(revision, at));
        return `- ${code(summary.name)} ${place}: ${plain(text)}`;
      }),
  );
}

function section(heading: string, lines: readonly string[]): string {
  return lines.length > 0 ? `## ${heading}\n\n${lines.join("\n")}` : "";
}

function row(cells: readonly string[]): string {
  return `| ${cells.join(" | ")} |`;
}

/** Without code spans, in which parsers disagree on whether a `|` ends the cell. */
function cell(text: string): string {
  return plain(text.replaceAll("`", "'"));
}

function link(label: string, address: string | undefined): string {
  return address === undefined ? label : `[${label}](${address})`;
}
