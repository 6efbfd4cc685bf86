import { readFileSync } from "node:fs";
import { z } from "zod";
import type { Baseline } from "../../engine/index.js";
import { SEVERITIES, type AuditedRepository, type AuditHeader } from "../../model/index.js";
import { causeOf } from "../../source/index.js";

export interface SavedAudit extends AuditHeader {
  readonly repositories: readonly AuditedRepository[];
}

// The fields that a comparison or a format reads. Any others are let through.
const text = z.string();
const place = { path: text, line: z.int() };
const finding = z.object({
  ...place,
  endLine: z.int(),
  rule: text,
  severity: z.enum(SEVERITIES),
  subject: text,
  message: text,
  identity: text,
  fingerprint: text,
  url: text.optional(),
  related: z.array(z.object({ ...place, note: text })),
});
const remarks = z.array(z.object({ ...place, why: text }));
const report = z.object({
  config: text.nullable(),
  policy: text.nullable(),
  findings: z.array(finding),
  waived: z.array(finding.extend({ reason: text })),
  checked: z.array(z.object({ ...place, kind: text, subject: text, state: text, why: text, rule: text.optional() })),
  skipped: z.array(z.object({ path: text, reason: text })),
  rejectedWaivers: remarks,
  ignoredLoosenings: remarks,
  idleRules: z.array(z.object({ ...place, rule: text, why: text })).optional(),
});
const changes = z.object({
  commit: text.nullable(),
  new: z.array(finding),
  fixed: z.array(finding),
  hidden: z.array(finding.extend({ why: text })),
});
const repository = z
  .object({
    name: text,
    commit: text.nullable(),
    url: text.optional(),
    prefix: text.optional(),
    error: text.optional(),
    rules: z.array(text).optional(),
    report: report.optional(),
    since: changes.optional(),
  })
  .refine(
    ({ error, report, rules }) => (error === undefined ? report && rules : !report),
    "expected either `error`, or `report` and `rules`",
  );
const audit = z.object({
  version: z.literal(1),
  repositories: z.array(repository),
  date: text,
  owner: text.optional(),
  since: z.object({ date: text, dropped: z.array(text) }).optional(),
});

/** Reads what `audit --format json` printed. */
export function readSavedAudit(path: string): SavedAudit {
  const saved = parseJson(path);
  const [issue] = audit.safeParse(saved).error?.issues ?? [];
  if (!issue) return saved as SavedAudit;
  const where = issue.path.length > 0 ? `${z.core.toDotPath(issue.path)}: ` : "";
  throw new Error(`${path} is not what \`ctrlvet audit --format json\` prints: ${where}${issue.message}.`);
}

/** By name. A repository that could not be read has none. */
export function baselinesOf({ repositories }: SavedAudit): Map<string, Baseline | undefined> {
  return new Map(
    repositories.map((repository) => {
      if (!("report" in repository)) return [repository.name, undefined];
      const { findings, checked, skipped } = repository.report;
      const unknown = checked.filter(({ state }) => state === "unknown");
      return [repository.name, { commit: repository.commit, findings, unknown, skipped }];
    }),
  );
}

function parseJson(path: string): unknown {
  try {
    const bytes = readFileSync(path);
    // PowerShell's `>` writes UTF-16. The decoder drops a byte order mark.
    return JSON.parse(new TextDecoder(bytes[0] === 0xff ? "utf-16le" : "utf-8").decode(bytes));
  } catch (error) {
    const problem = error instanceof SyntaxError ? `is not JSON: ${error.message}` : `can't be read: ${causeOf(error)}`;
    throw new Error(`${path} ${problem}.`, { cause: error });
  }
}
