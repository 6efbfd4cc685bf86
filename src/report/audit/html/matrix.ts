import type { AuditHeader } from "../../../model/index.js";
import { countHeadings, describeCounts, shortCommit, type Counts, type Summary } from "../summary/index.js";
import { partId, repositoryId, rowId } from "./anchors.js";
import { markup, type Content, type Markup } from "./markup.js";

const GRAVEST_FIRST = ["error", "warning", "note", "waived"] as const;

export const LEGEND = markup`<p class="legend">${GRAVEST_FIRST.map((level) => markup`<span class="badge ${level}">${level}</span> `)}<span class="key"><b>+</b> also lesser ones</span> <span class="key of-grid"><b>?</b> house rule is unknown</span> <span class="key of-grid"><b>–</b> rule is off</span></p>`;

/** Repositories against rules. On a narrow screen the style makes a card of each row, and shows the cells' labels. */
export function matrix(summaries: readonly Summary[], rules: readonly string[], header: AuditHeader): Markup {
  const totals = countHeadings(header);
  const families = [...new Set(rules.map(familyOf))].map((family) => {
    const span = rules.filter((rule) => familyOf(rule) === family).length;
    return markup`<th scope="col" colspan="${span}" class="family first" title="${family}"><span>${family}</span></th>`;
  });
  const heading = (rule: string, index: number) =>
    markup`<th scope="col" class="turned ${startsFamily(rules, index)}" aria-label="${rule}"><span>${rule.slice(rule.indexOf("/") + 1)}</span></th>`;

  return markup`<table class="matrix">
<colgroup><col><col class="narrow" span="${totals.length + rules.length}"></colgroup>
<thead>
<tr><th scope="col" rowspan="2" class="name">Repository</th>${totals.map((total) => markup`<th scope="col" rowspan="2" class="turned"><span>${total}</span></th>`)}${families}</tr>
<tr>${rules.map(heading)}</tr>
</thead>
<tbody>
${summaries.map((summary) => row(summary, rules, header))}</tbody>
</table>`;
}

/** The class that colours a mixed count. */
export function gravestOf(counts: Counts): keyof Counts {
  return GRAVEST_FIRST.find((level) => counts[level] > 0) ?? "waived";
}

function row(summary: Summary, rules: readonly string[], header: AuditHeader): Markup {
  const { name, state } = summary;
  const notice = state === "unread" ? "Could not be read" : "Nothing was checked";
  const cells =
    state === "checked"
      ? [
          totalCells(summary, header.since !== undefined),
          rules.map((rule, index) => ruleCell(summary, rule, startsFamily(rules, index))),
        ]
      : markup`<td colspan="${countHeadings(header).length + rules.length}" class="notice"><span class="${state === "unread" && "badge error"}">${notice}</span></td>`;
  return markup`<tr id="${rowId(name)}" tabindex="-1"><th scope="row" class="name"><a href="#${repositoryId(name)}">${name}</a> <code class="commit">${shortCommit(summary)}</code></th>${cells}</tr>
`;
}

function totalCells({ name, counts, unknowns, since }: Summary, hasChanges: boolean): Content {
  const cell = (amount: number | undefined, kind: string, words: string, id: string) =>
    amount
      ? markup`<td class="total ${kind}-text"><a href="#${id}">${amount}<span class="label"> ${words}</span></a></td>`
      : markup`<td class="total blank">${amount ?? "–"}</td>`;
  const noun = (amount: number, one: string) => (amount === 1 ? one : `${one}s`);
  return [
    cell(counts.error, "error", noun(counts.error, "error"), repositoryId(name)),
    cell(counts.warning, "warning", noun(counts.warning, "warning"), repositoryId(name)),
    cell(counts.waived, "waived", "waived", repositoryId(name)),
    cell(unknowns, "unknown", "unknown", partId(name, "unknown")),
    hasChanges && cell(since?.new.length, "error", "new", partId(name, "changes")),
    hasChanges && cell(since?.fixed.length, "fixed", "fixed", partId(name, "changes")),
    !Object.values(counts).some(Boolean) && markup`<td class="clean">No findings</td>`,
  ];
}

function ruleCell({ name, countsByRule, rules, undecidedRules }: Summary, rule: string, edge: string): Markup {
  const cell = (level: string, part: string, figure: string, words: string) => {
    const description = `${rule} in ${name}: ${words}`;
    return markup`<td class="hit ${edge}"><a class="badge ${level}" href="#${partId(name, part)}" title="${description}" aria-label="${description}"><span class="label">${rule} </span><b>${figure}</b></a></td>`;
  };
  const counts = countsByRule.get(rule);
  if (counts) {
    // One error among four notes must not read as five errors.
    const [level = "waived", ...lesser] = GRAVEST_FIRST.filter((each) => counts[each] > 0);
    return cell(level, rule, `${counts[level]}${lesser.length > 0 ? "+" : ""}`, describeCounts(counts));
  }
  if (undecidedRules.has(rule)) return cell("unknown", "unknown", "?", "unknown");
  if (rules.includes(rule)) return markup`<td class="blank ${edge}"></td>`;
  return markup`<td class="blank off ${edge}" title="${rule} is off">–</td>`;
}

function familyOf(rule: string): string {
  return rule.replace(/\/.*/s, "");
}

function startsFamily(rules: readonly string[], index: number): string {
  return familyOf(rules[index] ?? "") === familyOf(rules[index - 1] ?? "") ? "" : "first";
}
