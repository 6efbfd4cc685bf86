import type { AuditedRepository, Changes, CheckedRepository, Finding, Revision } from "../../../model/index.js";
import { describeSources } from "../../sources.js";
import {
  addressOfCommit,
  addressOfLine,
  byGravity,
  describeCounts,
  describePlace,
  footnotesOn,
  shortCommit,
  type Place,
  type Summary,
} from "../summary/index.js";
import { partId, repositoryId, rowId } from "./anchors.js";
import { link, markup, prose, type Content, type Markup } from "./markup.js";

/** All that the page says of one repository. */
export function section(repository: AuditedRepository, summary: Summary): Markup {
  const { name, commit, modified } = summary;
  const body =
    "error" in repository
      ? markup`<p><span class="badge error">Could not be read</span> ${prose(summary.coverage)}</p>`
      : details(repository, summary);
  return markup`<section class="repository">
<header id="${repositoryId(name)}" tabindex="-1"><h3>${name}</h3> ${commit !== null && link(markup`<code>${shortCommit(summary)}</code>`, addressOfCommit(summary))} <a class="back" href="#${rowId(name)}" aria-label="Back to ${name} in the overview">↑ Overview</a></header>
${modified && markup`<p class="aside">The folder differs from this commit, so a link may lead to another line.</p>`}${body}
</section>
`;
}

function details(repository: CheckedRepository, summary: Summary): Content {
  const { report, name, since } = repository;
  const at = (place: Place) => placeLink(summary, place);
  const unknown = report.checked.filter(({ state }) => state === "unknown");
  const ineffective = [...report.ignoredLoosenings, ...report.rejectedWaivers];
  const rules = [...summary.countsByRule].sort(([, a], [, b]) => byGravity(a, b)).map(([rule]) => rule);
  const isChecked = summary.state === "checked";
  return [
    markup`<p>${isChecked && markup`<b>${describeCounts(summary.counts) || "No findings"}.</b> Checked `}${summary.coverage}.</p>
`,
    (report.config ?? report.policy) !== null && markup`<p class="aside">${describeSources(report, String)}</p>`,
    rules.map((rule) => findingsOf(rule, repository)),
    since && changes(summary, since),
    part(
      name,
      "ineffective",
      "Settings and waivers that have no effect",
      ineffective.map((entry) => markup`<li>${at(entry)} <p>${prose(entry.why)}</p></li>`),
    ),
    part(
      name,
      "idle",
      "Idle house rules",
      summary.idleRules.map(({ rule, why }) => markup`<li><code>${rule}</code> ${prose(why)}</li>`),
    ),
    part(
      name,
      "unknown",
      "Unknown",
      unknown.map((entry) => markup`<li><b>${entry.subject}</b> ${at(entry)} <p>${prose(entry.why)}</p></li>`),
    ),
    folded(
      "Skipped in whole or part",
      report.skipped.map(({ path, reason }) => markup`<li>${at({ path })} ${prose(reason)}</li>`),
    ),
  ];
}

function findingsOf(rule: string, repository: CheckedRepository): Content {
  const { findings, waived } = repository.report;
  const added = new Set(repository.since?.new.map(({ fingerprint }) => fingerprint));
  const item = (finding: Finding & { reason?: string }) => {
    const { subject, message, related, url, reason } = finding;
    const level = reason === undefined ? finding.severity : "waived";
    const evidence = related.map((place) => markup`<li>${placeLink(repository, place)} ${prose(place.note)}</li>`);
    return markup`<li><span class="badge ${level}">${level}</span> ${added.has(finding.fingerprint) && markup`<span class="badge new">new</span> `}<b>${subject}</b> ${placeLink(repository, finding)}
<p>${prose(message)} ${link(url, url)}</p>${reason !== undefined && markup`<p class="aside">Waived: ${reason}</p>`}${folded("Evidence", evidence)}</li>
`;
  };
  const items = [...findings, ...waived].filter((finding) => finding.rule === rule).map(item);
  return part(repository.name, rule, markup`<code>${rule}</code>`, items);
}

function changes(summary: Summary, since: Changes): Content {
  const items = footnotesOn({ ...summary, ignoredLoosenings: [] }).map(
    ({ label, revision, at, text }) =>
      markup`<li><span class="badge ${label === "no longer reported" ? "waived" : label}">${label}</span> ${text} ${placeLink(revision, at)}</li>`,
  );
  return part(summary.name, "changes", `Since ${shortCommit(since) || "the earlier audit"}`, items);
}

/** A list that a cell of the overview can lead to. */
function part(name: string, key: string, heading: Content, items: readonly Markup[]): Content {
  if (items.length === 0) return undefined;
  return markup`<div class="part" id="${partId(name, key)}" tabindex="-1"><h4>${heading} <span class="aside">${items.length}</span></h4>
<ul>${items}</ul></div>
`;
}

function folded(heading: string, items: readonly Markup[]): Content {
  return (
    items.length > 0 && markup`<details><summary>${heading} (${items.length})</summary><ul>${items}</ul></details>`
  );
}

function placeLink(revision: Revision, place: Place): Content {
  return link(markup`<code class="place">${describePlace(place)}</code>`, addressOfLine(revision, place));
}
