import { styleText } from "node:util";
import {
  count,
  remember,
  type Edit,
  type Finding,
  type Related,
  type Report,
  type Skipped,
  type Tree,
} from "../model/index.js";
import { describeAccess } from "./access.js";
import { splitEvidence } from "./evidence.js";
import { printable, withoutWorkflowCommands } from "./printable.js";
import { describeSources } from "./sources.js";
import { describeLapse, tallyChecked, tallyFindings } from "./tally.js";
import { describeWeakening, explainLapse } from "./weakening.js";

interface TextOptions {
  /** Where source lines are quoted from. */
  readonly tree: Tree;
  readonly colour: boolean;
  /** Also list all that was checked, waived and already there. */
  readonly verbose: boolean;
  /** Show notes in full. Otherwise they are only counted. */
  readonly notes?: boolean;
  /** What `--fix` removed before this report was made. */
  readonly fixed?: readonly Finding[];
}

type Style = Parameters<typeof styleText>[0];
type Row = (at: { path: string; line?: number }, label: string, text: string, style?: Style) => string;
type Paint = (style: Style, text: string) => string;

const SEVERITY_STYLES = { error: ["bold", "red"], warning: ["bold", "yellow"], note: ["bold", "cyan"] } as const;
const MAX_QUOTED_LINES = 6;
const MAX_QUOTED_WIDTH = 200;
const MAX_SKIPPED_FILES = 10;

export function renderText(
  report: Report,
  { tree, colour, verbose, notes = verbose, fixed = [] }: TextOptions,
): string {
  const paint: Paint = (style, text) => (colour ? styleText(style, text, { validateStream: false }) : text);
  const row: Row = (at, label, text, style = "yellow") =>
    `${paint("bold", place(at))}: ${paint(style, label)}: ${printable(text)}`;

  const findings = report.findings.filter(({ severity }) => notes || severity !== "note");
  const waived = report.waived.filter(({ added }) => verbose || added);
  const skipped = report.skipped.filter(({ touched }) => verbose || touched !== false);
  const sources = (report.config ?? report.policy) ? [paint("dim", describeSources(report, printable))] : [];
  const blocks = [
    fixed.map((finding) => row(finding, "fixed", `${finding.rule}: ${finding.fix?.description}`, "green")),
    ...findings.map((finding) => renderFinding(finding, tree, paint, verbose)),
    [
      ...report.rejectedWaivers.map((waiver) => row(waiver, "has no effect", waiver.why)),
      ...(report.idleRules ?? []).map((idle) => row(idle, "has no effect", `${idle.rule} ${idle.why}.`)),
      ...waived.map((finding) => row(finding, "waived", `${finding.rule}: ${finding.reason}`, "cyan")),
      ...report.lapsed.map((entry) => row(entry, describeLapse(entry), explainLapse(entry))),
      ...report.loosened.map((loosening) => row(loosening, "config loosened", loosening.why)),
      ...report.ignoredLoosenings.map((ignored) => row(ignored, "ignored", ignored.why)),
      ...report.hiddenByConfig.map((finding) =>
        row(finding, "dropped or lowered once merged", `${finding.severity} ${finding.rule}: ${finding.subject}`),
      ),
    ],
    describeAccess(report.access, printable).map((line) => `${paint("cyan", "access")}: ${line}`),
    skippedRows(skipped, verbose, row),
    verbose ? report.preexisting.map((old) => row(old, `old ${old.severity}`, `${old.rule}: ${old.message}`)) : [],
    verbose ? report.checked.map((entry) => row(entry, entry.state, `${entry.subject}: ${entry.why}`, "cyan")) : [],
    [
      ...sources,
      ...summary(report, { fixed: fixed.length, foldedNotes: report.findings.length - findings.length }, paint),
    ],
  ];
  const shown = blocks.filter((block) => block.length > 0);
  return withoutWorkflowCommands(`${shown.map((block) => block.join("\n")).join("\n\n")}\n`);
}

/** One row for each file. Only a verbose report has every file, and every reason below its row. */
function skippedRows(skipped: readonly Skipped[], verbose: boolean, row: Row): string[] {
  const reasonsByPath = new Map<string, string[]>();
  for (const { path, reason } of skipped) remember(reasonsByPath, path, () => []).push(reason);

  const files = [...reasonsByPath].slice(0, verbose ? undefined : MAX_SKIPPED_FILES);
  const rows = files.flatMap(([path, [first = "", ...others]]) => {
    if (verbose) return [row({ path }, "skipped", first), ...others.map((reason) => `    also ${printable(reason)}`)];
    const more = others.length > 0 ? ` (and ${count(others.length, "more reason")})` : "";
    return [row({ path }, "skipped", first + more)];
  });
  const unlisted = reasonsByPath.size - files.length;
  return unlisted > 0 ? [...rows, `… and ${count(unlisted, "more file")}, which --verbose lists.`] : rows;
}

function renderFinding(finding: Finding, tree: Tree, paint: Paint, verbose: boolean): string[] {
  const { path, line, endLine, severity, rule, subject, message, url, related, fix } = finding;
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
    ...(url === undefined ? [] : [footnote(printable(url))]),
    ...evidenceLines(related, verbose).map(footnote),
    ...(fix ? [footnote(`${paint("green", "--fix")}: ${printable(fix.description)}`), ...fix.edits.flatMap(diff)] : []),
  ];
}

function evidenceLines(related: readonly Related[], verbose: boolean): string[] {
  const describe = (evidence: Related) => `${place(evidence)}: ${printable(evidence.note)}`;
  const { start, middle, end } = splitEvidence(related.map(describe));
  const omission = `… ${count(middle.length, "more place")}, which --verbose lists`;
  return [...start, ...(verbose || middle.length === 0 ? middle : [omission]), ...end];
}

/** An edit without the lines that it keeps at either end. */
function changedLines({ path, line, endLine, lines }: Edit, tree: Tree): { removed: string[]; added: string[] } {
  const removed = range(line, endLine).map((number) => tree.files.get(path)?.line(number) ?? "");
  const added = [...lines];
  while (removed.length > 0 && removed[0] === added[0]) for (const side of [removed, added]) side.shift();
  while (removed.length > 0 && removed.at(-1) === added.at(-1)) for (const side of [removed, added]) side.pop();
  return { removed, added };
}

function summary(
  report: Report,
  { fixed, foldedNotes }: { fixed: number; foldedNotes: number },
  paint: Paint,
): string[] {
  const asides: [number, string][] = [
    [fixed, "fixed"],
    [report.findings.filter(({ fix }) => fix).length, "fixable with --fix"],
    [report.waived.length, "waived"],
    [report.preexisting.length, "already in the base"],
  ];
  const counted = asides.flatMap(([amount, what]) => (amount > 0 ? [`${amount} ${what}`] : []));
  if (foldedNotes > 0) counted.unshift("--verbose shows notes");
  const aside = counted.length > 0 ? ` (${counted.join(", ")})` : "";

  const skippedFiles = new Set(report.skipped.map(({ path }) => path)).size;
  const skipped = skippedFiles > 0 ? `; skipped ${count(skippedFiles, "file")} in whole or part` : "";
  const isEmpty = report.checked.length === 0 && report.findings.length === 0;
  const lastLine = isEmpty
    ? `${paint(["bold", "yellow"], "Nothing was checked")}${aside}: no rule that is on found anything that it applies to${skipped}.`
    : `${verdict(report, paint)}${aside}. Checked ${tallyChecked(report.checked)}${skipped}.`;

  const weakening = describeWeakening(report);
  if (weakening.length === 0) return [lastLine];
  return [paint(["bold", "yellow"], `This change ${new Intl.ListFormat("en").format(weakening)}.`), lastLine];
}

function verdict({ findings, preexisting }: Report, paint: Paint): string {
  const [mostSevere] = findings;
  if (mostSevere) return paint([...SEVERITY_STYLES[mostSevere.severity]], tallyFindings(findings));
  return paint(["bold", "green"], preexisting.length > 0 ? "No new findings" : "No findings");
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
