import { createHash } from "node:crypto";
import { count, type AuditedRepository, type AuditHeader, type Rule } from "../../../model/index.js";
import {
  byGravity,
  countHeadings,
  describeChanges,
  describeCounts,
  describeIdleRule,
  describeSettings,
  describeTotals,
  idleEverywhere,
  summarise,
  titleOf,
  totalsByRule,
  type RuleTotal,
  type Summary,
} from "../summary/index.js";
import { partId } from "./anchors.js";
import { Markup, markup, prose, type Content } from "./markup.js";
import { gravestOf, LEGEND, matrix } from "./matrix.js";
import { section } from "./section.js";
import { styleFor } from "./style.js";

/** One file, without scripts, that asks for nothing else. The worst repositories come first. */
export async function* renderPage(
  header: AuditHeader,
  repositories: AsyncIterable<AuditedRepository>,
  rules: readonly Rule[],
): AsyncGenerator<string, void> {
  const entries: { summary: Summary; section: Markup }[] = [];
  for await (const repository of repositories) {
    const summary = summarise(repository);
    entries.push({ summary, section: section(repository, summary) });
  }
  entries.sort((a, b) => worstFirst(a.summary, b.summary));

  yield opening(
    header,
    entries.map(({ summary }) => summary),
    rules,
  ).source;
  for (const entry of entries) yield entry.section.source;
  yield "</main>\n</body>\n</html>\n";
}

function worstFirst(a: Summary, b: Summary): number {
  const order = ["unread", "checked", "nothing checked"];
  return order.indexOf(a.state) - order.indexOf(b.state) || byGravity(a.counts, b.counts);
}

function opening(header: AuditHeader, summaries: readonly Summary[], rules: readonly Rule[]): Markup {
  const totals = totalsByRule(summaries);
  const undecided = summaries.flatMap(({ undecidedRules }) => [...undecidedRules]);
  const columns = [...new Set([...totals.map(({ rule }) => rule), ...undecided])].sort();
  const style = styleFor(countHeadings(header).length + columns.length);
  const styleHash = createHash("sha256").update(style).digest("base64");
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'sha256-${styleHash}'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<title>${titleOf(header)}</title>
<link rel="icon" href="data:,">
<style>${new Markup(style)}</style>
</head>
<body>
<header>
<h1>${titleOf(header)}</h1>
<p class="verdict">${describeTotals(summaries)}</p>
${header.since && markup`<p>${describeChanges(header.since, summaries)}</p>`}
${idleEverywhere(summaries).map((remark) => markup`<p class="warning-text">${describeIdleRule(remark)}</p>`)}
<p class="aside">Audited on ${header.date}. ${describeSettings(summaries)}</p>
<nav><a href="#overview">Overview</a> <a href="#rules">Totals by rule</a> <a href="#repositories">Findings</a></nav>
</header>
<main>
<h2 id="overview" tabindex="-1">Overview</h2>
${LEGEND}
${matrix(summaries, columns, header)}
<h2 id="rules" tabindex="-1">Totals by rule</h2>
<ul class="rules">${totals.map((total) => ruleTotal(total, rules))}</ul>
${quietRules(summaries, columns)}
<h2 id="repositories" tabindex="-1">Findings</h2>
`;
}

function ruleTotal({ rule, counts, repositories }: RuleTotal, rules: readonly Rule[]): Markup {
  const links = repositories.map(({ name }) => markup`<li><a href="#${partId(name, rule)}">${name}</a></li>`);
  return markup`<li><div><code><b>${rule}</b></code> <span class="aside">${prose(rules.find(({ id }) => id === rule)?.summary ?? "")}</span></div>
<details><summary><span class="${gravestOf(counts)}-text">${describeCounts(counts)}</span> in ${count(links.length, "repository", "repositories")}</summary><ul>${links}</ul></details></li>
`;
}

/** They have no column, which must not pass for not having run. */
function quietRules(summaries: readonly Summary[], found: readonly string[]): Content {
  const quiet = [...new Set(summaries.flatMap(({ rules }) => rules))].filter((rule) => !found.includes(rule));
  return quiet.length > 0 && markup`<p class="aside">On, and without a finding: ${quiet.sort().join(", ")}.</p>`;
}
