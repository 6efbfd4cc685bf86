import { posix } from "node:path";
import { count, type Report } from "../model/index.js";
import { splitEvidence } from "./evidence.js";
import { printable } from "./printable.js";
import { describeLapse } from "./tally.js";
import { explainLapse } from "./weakening.js";

const COMMANDS = { error: "error", warning: "warning", note: "notice" } as const;

/**
 * Annotations for GitHub Actions, which need no token.
 * @param prefix The way from the top of the repository to the checked folder, since GitHub's paths start there.
 */
export function renderWorkflowCommands(report: Report, prefix: string): string {
  const annotate = (command: string, title: string, at: Place, lines: string[]) => {
    const properties = { file: posix.normalize(prefix + at.path), line: at.line, endLine: at.endLine, title };
    const written = Object.entries(properties).flatMap(([name, value]) =>
      value === undefined ? [] : [`${name}=${escapeProperty(String(value))}`],
    );
    return `::${command} ${written.join(",")}::${escapeData(lines.map(printable).join("\n"))}\n`;
  };

  return [
    ...report.findings.map((finding) =>
      annotate(COMMANDS[finding.severity], finding.rule, finding, [
        finding.message,
        ...(finding.url === undefined ? [] : [finding.url]),
        ...abridged(finding.related.map(({ path, line, note }) => `${prefix}${path}:${line}: ${note}`)),
        ...(finding.fix ? [`ctrlvet check --fix: ${finding.fix.description}`] : []),
      ]),
    ),
    ...report.rejectedWaivers.map((waiver) => annotate("warning", "Waiver not accepted", waiver, [waiver.why])),
    ...report.waived
      .filter(({ added }) => added)
      .map((finding) => annotate("notice", `New waiver of ${finding.rule}`, finding, [finding.reason])),
    ...report.lapsed.map((entry) => annotate("notice", `This ${describeLapse(entry)}`, entry, [explainLapse(entry)])),
    ...report.loosened.map((loosening) =>
      annotate("warning", "Config loosened", loosening, [`This change ${loosening.why}.`]),
    ),
    ...report.ignoredLoosenings.map((ignored) => annotate("warning", "Setting ignored", ignored, [ignored.why])),
    ...report.skipped
      .filter(({ touched }) => touched)
      .map((skip) => annotate("notice", "Not fully checked", skip, [`This file ${skip.reason}`])),
  ].join("");
}

function abridged(evidence: readonly string[]): string[] {
  const { start, middle, end } = splitEvidence(evidence);
  return [...start, ...(middle.length > 0 ? [`… ${count(middle.length, "more place")}`] : []), ...end];
}

interface Place {
  readonly path: string;
  readonly line?: number;
  readonly endLine?: number;
}

function escapeData(text: string): string {
  return text.replace(/[%\r\n]/g, encodeURIComponent).replaceAll("##[", "##\\[");
}

function escapeProperty(text: string): string {
  return escapeData(printable(text)).replace(/[:,]/g, encodeURIComponent);
}
