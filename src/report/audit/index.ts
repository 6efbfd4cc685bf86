import type { AuditedRepository, AuditHeader, Rule } from "../../model/index.js";
import { renderJson } from "../json.js";
import { renderPage } from "./html/page.js";
import { renderMarkdown } from "./markdown.js";
import { summarise, type Summary } from "./summary/index.js";
import { renderText } from "./text.js";

export type AuditFormat = "text" | "json" | "markdown" | "html";

interface Style {
  readonly format: AuditFormat;
  readonly colour: boolean;
  /** The built-in ones, for their summaries. */
  readonly rules: readonly Rule[];
}

/** Gives the output in parts. No format holds on to a report: each keeps only what it will print. */
export async function* renderAudit(
  header: AuditHeader,
  repositories: AsyncIterable<AuditedRepository>,
  { format, colour, rules }: Style,
): AsyncGenerator<string, void> {
  if (format === "json") return yield* streamJson(header, repositories);
  if (format === "html") return yield* renderPage(header, repositories, rules);

  const summaries: Summary[] = [];
  for await (const repository of repositories) summaries.push(summarise(repository));
  yield format === "text" ? renderText(header, summaries, colour) : renderMarkdown(header, summaries);
}

async function* streamJson(header: AuditHeader, repositories: AsyncIterable<AuditedRepository>) {
  yield renderJson({ ...header, repositories: [] }).replace(/\]\n\}\n$/, "");
  let separator = "";
  for await (const repository of repositories) {
    yield separator + `\n${renderJson(repository).trimEnd()}`.replaceAll("\n", "\n    ");
    separator = ",";
  }
  yield "\n  ]\n}\n";
}
