import { Reply } from "../fake-github/wire.js";

export const RULE = "prune/no-allowlist";
export const SCRIPT = "hack/deploy.sh";
export const CONFIG = ".github/ctrlvet.yml";
export const APPROVED = "conventions/approved";
export const CHANGES_NEEDED = "conventions/changes-needed";

export const script = (...lines: string[]) => ["#!/usr/bin/env bash", "set -eu", ...lines, ""].join("\n");
export const prune = (app = "x") => `kubectl apply --prune -l app=${app} -f "$DIR"`;
export const safePrune = (app = "x") => `${prune(app)} --prune-allowlist=core/v1/ConfigMap`;
export const filler = (lines: number) => Array.from({ length: lines }, (_, index) => `echo step ${index}`);

export const CLEAN = { "docs/guide.md": "# Guide\n" };
export const FAULTY = { [SCRIPT]: script(prune()) };
export const FIXED = { [SCRIPT]: script(safePrune()) };
export const RULE_OFF = { [CONFIG]: `rules: { ${RULE}: off }\n` };

export function manyFiles(amount: number, file: (index: number) => [string, string]) {
  return Object.fromEntries(Array.from({ length: amount }, (_, index) => file(index)));
}

export const unavailable = () => new Reply(503, "Service Unavailable");
export const lostAnswer = (serve: () => Reply) => serve() && new Reply(502, "Bad Gateway");

/** The check's conclusion and the labels. */
export function gate(pull) {
  return [pull.check()?.conclusion, ...pull.labels];
}
export const PASSED = ["success", APPROVED];
export const FAILED = ["failure", CHANGES_NEEDED];

export function summary(pull): string {
  return pull.check().output.summary;
}

/** The review comments that have not been marked as fixed or waived. */
export function standing(pull) {
  return pull.reviewComments.filter(({ body }) => !/\*\*((Fixed|Waived|Not \w+) in |That fix is no longer)/.test(body));
}

export function replies(pull): string[] {
  return pull.comments.filter(({ user }) => user.login === "ctrlvet[bot]").map(({ body }) => body);
}
