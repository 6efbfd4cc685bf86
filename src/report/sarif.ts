import type * as Sarif from "sarif";
import { webAddressOf, type Edit, type Finding, type Report, type Rule, type Tree } from "../model/index.js";
import { renderJson } from "./json.js";
import { printable } from "./printable.js";
import { rulePage } from "./rule-page.js";

interface SarifOptions {
  readonly rules: readonly Rule[];
  readonly version: string;
  readonly tree: Tree;
  /** The way from the top of the repository to the checked folder, since code scanning's paths start there. */
  readonly prefix: string;
}

/** SARIF 2.1.0. Its results are the report's findings and no others, so they agree with the exit status. */
export function renderSarif(report: Report, { rules, version, tree, prefix }: SarifOptions): string {
  const ofHouse = report.findings.filter(({ rule }) => rule.startsWith("house/"));
  const oneOfEach = new Map(ofHouse.map((finding) => [finding.rule, finding])).values();
  const descriptors = [...rules.map(describeRule), ...[...oneOfEach].map(describeHouseRule)];
  const artifact = (path: string): Sarif.ArtifactLocation => ({
    uri: (prefix + path).split("/").map(encodeURIComponent).join("/"),
    uriBaseId: "%SRCROOT%",
  });
  const location = (path: string, startLine?: number, endLine?: number): Sarif.Location => ({
    physicalLocation: { artifactLocation: artifact(path), region: startLine ? { startLine, endLine } : undefined },
  });
  const change =
    (edits: readonly Edit[]) =>
    (path: string): Sarif.ArtifactChange => ({
      artifactLocation: artifact(path),
      replacements: edits.filter((edit) => edit.path === path).map((edit) => replacement(edit, tree)),
    });
  const result = ({ rule, severity, path, line, endLine, related, fix, ...finding }: Finding): Sarif.Result => ({
    ruleId: rule,
    ruleIndex: descriptors.findIndex(({ id }) => id === rule),
    level: severity,
    message: message(finding.message),
    locations: [location(path, line, endLine)],
    relatedLocations: related.map((at, id) => ({ id, ...location(at.path, at.line), message: message(at.note) })),
    partialFingerprints: { "ctrlvet/v1": finding.fingerprint },
    fixes: fix && [
      {
        description: message(fix.description),
        artifactChanges: [...new Set(fix.edits.map((edit) => edit.path))].map(change(fix.edits)),
      },
    ],
  });

  const notifications = report.skipped.map(({ path, reason }): Sarif.Notification => ({
    level: "note",
    message: message(`Skipped: this file ${reason}`),
    locations: [location(path)],
  }));
  const ignored = report.ignoredLoosenings.map(({ path, line, why }): Sarif.Notification => ({
    level: "warning",
    message: message(`${path}:${line} is ignored. ${why}`),
  }));
  return renderJson({
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [
      {
        tool: { driver: { name: "ctrlvet", version, rules: descriptors } },
        invocations: [
          {
            executionSuccessful: true,
            toolExecutionNotifications: notifications,
            ...(ignored.length > 0 && { toolConfigurationNotifications: ignored }),
          },
        ],
        results: report.findings.map(result),
        properties: { config: report.config, policy: report.policy },
      },
    ],
  } satisfies Sarif.Log);
}

function describeRule(rule: Rule): Sarif.ReportingDescriptor {
  const page = rulePage(rule);
  return {
    id: rule.id,
    shortDescription: { text: rule.summary },
    fullDescription: { text: rule.summary },
    help: { text: page, markdown: page },
  };
}

/** Its own words are in the results, where they are escaped. */
function describeHouseRule({ rule, url }: Finding): Sarif.ReportingDescriptor {
  const text = `The house rule ${rule} is broken.`;
  return {
    id: rule,
    shortDescription: { text },
    fullDescription: { text },
    help: { text: `ctrlvet explain ${rule} prints the rule.` },
    helpUri: webAddressOf(url),
  };
}

/** Whole lines with their ends: from the first column of one line to the first column after the last. */
function replacement({ path, line, endLine, lines }: Edit, tree: Tree): Sarif.Replacement {
  const lineEnd = tree.files.get(path)?.mentions("\r\n") ? "\r\n" : "\n";
  return {
    deletedRegion: { startLine: line, startColumn: 1, endLine: endLine + 1, endColumn: 1 },
    insertedContent: { text: lines.map((text) => text + lineEnd).join("") },
  };
}

/** In a SARIF message, square brackets make links and braces make placeholders. */
function message(text: string): Sarif.Message {
  const withoutLinks = printable(text).replace(/[\\[\]]/g, "\\$&");
  return { text: withoutLinks.replace(/[{}]/g, "$&$&") };
}
