import { styleText } from "node:util";
import type { AuditHeader } from "../../model/index.js";
import { printable, withoutWorkflowCommands } from "../printable.js";
import {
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
  totalsByRule,
  type Summary,
} from "./summary/index.js";

type Style = Parameters<typeof styleText>[0];
type Paint = (style: Style | undefined, text: string) => string;

const FOOTNOTE_STYLES = { new: "red", fixed: "green", "no longer reported": "yellow", ignored: "yellow" } as const;
const COLUMN_STYLES: Readonly<Record<string, Style>> = {
  Errors: "red",
  Warnings: "yellow",
  New: "red",
  Fixed: "green",
};

export function renderText(header: AuditHeader, summaries: readonly Summary[], colour: boolean): string {
  const paint: Paint = (style, text) => (colour && style ? styleText(style, text, { validateStream: false }) : text);
  const totals = totalsByRule(summaries);

  const repositoryRows = summaries.map((summary) => [
    summary.name,
    shortCommit(summary) || "-",
    ...countCells(summary, header),
    summary.state === "unread" ? `Could not be read: ${summary.coverage}` : summary.coverage,
  ]);
  const ruleRows = totals.map((total) => [total.rule, ...ruleCells(total)]);
  const blocks = [
    table(["Repository", "Commit", ...countHeadings(header), "Checked"], countHeadings(header), repositoryRows, paint),
    totals.length > 0 ? table(["Rule", ...RULE_HEADINGS], RULE_HEADINGS, ruleRows, paint) : [],
    summaries.flatMap((summary) =>
      footnotesOn(summary).map(({ label, at, text }) => {
        const place = paint("bold", printable(`${summary.name}: ${describePlace(at)}`));
        return `${place}: ${paint(FOOTNOTE_STYLES[label], label)}: ${printable(text)}`;
      }),
    ),
    idleEverywhere(summaries).map((remark) => paint("yellow", printable(describeIdleRule(remark)))),
    [
      paint("dim", printable(describeSettings(summaries))),
      ...(header.since ? [printable(describeChanges(header.since, summaries))] : []),
      paint("bold", describeTotals(summaries)),
    ],
  ];
  const shown = blocks.filter((block) => block.length > 0);
  return withoutWorkflowCommands(`${shown.map((block) => block.join("\n")).join("\n\n")}\n`);
}

/** @param counted The headings of the columns that hold numbers. */
function table(headings: readonly string[], counted: readonly string[], rows: string[][], paint: Paint): string[] {
  const cells = rows.map((row) => row.map(printable));
  const columns = headings.map((heading, index) => {
    const width = cells.reduce((widest, row) => Math.max(widest, row[index]?.length ?? 0), heading.length);
    const isCount = counted.includes(heading);
    const align = (text: string) =>
      isCount ? text.padStart(width) : text.padEnd(index + 1 < headings.length ? width : 0);
    const styleOf = (text: string) => (isCount && !Number(text) ? "dim" : COLUMN_STYLES[heading]);
    return { title: paint("bold", align(heading)), show: (text = "") => paint(styleOf(text), align(text)) };
  });
  return [
    columns.map(({ title }) => title).join("  "),
    ...cells.map((row) => columns.map(({ show }, index) => show(row[index])).join("  ")),
  ];
}
