import { styleText } from "node:util";
import type { Checked, Edit, Finding, Report, Tree } from "../model/index.js";
import { printable, withoutWorkflowCommands } from "./printable.js";
import { count, describeLapse, tallyChecked, tallyFindings } from "./tally.js";

interface TextOptions {
  /** Where source lines are quoted from. */
  readonly tree: Tree;
  readonly colour: boolean;
  /** Also list all that was checked, waived and already there. */
  readonly verbose: boolean;
  /** What `--fix` removed before this report was made. */
  readonly fixed?: readonly Finding[];
}

type Style = Parameters<typeof styleText>[0];
type Paint = (style: Style, text: string) => string;

const SEVERITY_STYLES = { error: ["bold", "red"], warning: ["bold", "yellow"], note: ["bold", "cyan"] } as const;
const MAX_QUOTED_LINES = 6;
const MAX_QUOTED_WIDTH = 200;

export function renderText(report: Report, { tree, colour, verbose, fixed = [] }: TextOptions): string {
  const paint: Paint = (style, text) => (colour ? styleText(style, text, { validateStream: false }) : text);
  const remark = (at: { path: string; line?: number }, label: string, text: string, style: Style = "yellow") =>
    `${paint("bold", place(at))}: ${paint(style, label)}: ${printable(text)}`;
  const account = (entry: Checked, label: string, style?: Style) =>
    remark(entry, label, `${entry.subject}: ${entry.why}`, style);

  const waived = report.waived.filter(({ added }) => verbose || added);
  const skipped = report.skipped.filter(({ touched }) => verbose || touched !== false);
  const blocks = [
    fixed.map((finding) => remark(finding, "fixed", `${finding.rule}: ${finding.fix?.description}`, "green")),
    ...report.findings.map((finding) => renderFinding(finding, tree, paint)),
    [
      ...report.rejectedWaivers.map((waiver) => remark(waiver, "waiver not accepted", waiver.why)),
      ...waived.map((finding) => remark(finding, "waived", `${finding.rule}: ${finding.reason}`, "cyan")),
      ...report.lapsed.map((entry) => account(entry, describeLapse(entry))),
      ...skipped.map((skip) => remark(skip, "skipped", skip.reason)),
    ],
    verbose ? report.preexisting.map((old) => remark(old, `old ${old.severity}`, `${old.rule}: ${old.message}`)) : [],
    verbose ? report.checked.map((entry) => account(entry, entry.state, "cyan")) : [],
    [lastLine(report, fixed.length, paint)],
  ];
  const shown = blocks.filter((block) => block.length > 0);
  return withoutWorkflowCommands(`${shown.map((block) => block.join("\n")).join("\n\n")}\n`);
}

function renderFinding(finding: Finding, tree: Tree, paint: Paint): string[] {
  const { path, line, endLine, severity, rule, subject, message, related, fix } = finding;
  const width = String(endLine).length + 2;
  const quote = (file: string, number: number) => clip(tree.files.get(file)?.line(number) ?? "");
  const footnote = (text: string) => `${" ".repeat(width)} ${paint("dim", "=")} ${text}`;
  const diff = (edit: Edit) => {
    const { removed, added } = changedLines(edit, tree);
    const row = (style: Style, sign: string) => (text: string) =>
      `${" ".repeat(width + 3)}${paint(style, `${sign} ${clip(text)}`.trimEnd())}`;
    return [...removed.map(row("red", "-")), ...added.map(row("green", "+"))];
  };

  return [
    `${paint("bold", place(finding))}: ${paint([...SEVERITY_STYLES[severity]], `${severity} ${rule}`)}: ${printable(subject)}`,
    ...range(line, Math.min(endLine, line + MAX_QUOTED_LINES - 1)).map(
      (number) => `${paint("dim", `${String(number).padStart(width)} |`)} ${quote(path, number)}`,
    ),
    footnote(printable(message)),
    ...related.map((evidence) => footnote(`${place(evidence)}: ${printable(evidence.note)}`)),
    ...(fix ? [footnote(`${paint("green", "--fix")}: ${printable(fix.description)}`), ...fix.edits.flatMap(diff)] : []),
  ];
}

/** An edit without the lines that it keeps at either end. */
function changedLines({ path, line, endLine, lines }: Edit, tree: Tree): { removed: string[]; added: string[] } {
  const removed = range(line, endLine).map((number) => tree.files.get(path)?.line(number) ?? "");
  const added = [...lines];
  while (removed.length > 0 && removed[0] === added[0]) for (const side of [removed, added]) side.shift();
  while (removed.length > 0 && removed.at(-1) === added.at(-1)) for (const side of [removed, added]) side.pop();
  return { removed, added };
}

function lastLine(report: Report, fixed: number, paint: Paint): string {
  const [gravest] = report.findings;
  const verdict = gravest
    ? paint([...SEVERITY_STYLES[gravest.severity]], tallyFindings(report.findings))
    : paint(["bold", "green"], report.preexisting.length > 0 ? "No new findings" : "No findings");
  const asides: [number, string][] = [
    [fixed, "fixed"],
    [report.findings.filter(({ fix }) => fix).length, "fixable with --fix"],
    [report.waived.length, "waived"],
    [report.preexisting.length, "already in the base"],
  ];
  const aside = asides.flatMap(([amount, what]) => (amount > 0 ? [`${amount} ${what}`] : [])).join(", ");
  const skippedFiles = new Set(report.skipped.map(({ path }) => path)).size;
  const skipped = skippedFiles > 0 ? `; skipped ${count(skippedFiles, "file")} in whole or part` : "";
  return `${verdict}${aside && ` (${aside})`}. Checked ${tallyChecked(report.checked)}${skipped}.`;
}

function place({ path, line }: { path: string; line?: number }): string {
  return printable(line === undefined ? path : `${path}:${line}`);
}

function clip(text: string): string {
  const shown = text.length > MAX_QUOTED_WIDTH ? `${text.slice(0, MAX_QUOTED_WIDTH)}…` : text;
  return printable(shown).replaceAll("\t", "    ");
}

function range(first: number, last: number): number[] {
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
}
