import type { CheckedSubject, Facts, PruneSite, Settings, Violation } from "../../src/model/index.js";

export function* account(
  { pruneSites }: Facts,
  _: Settings,
  violations: readonly Violation[],
): Iterable<CheckedSubject> {
  // A fault in one entry stands on that entry's line, and names the site's as its statement.
  const faulty = new Set(
    violations
      .filter(({ severity }) => severity !== "note")
      .flatMap(({ at, subject }) => [at.line, at.statementLine].map((line) => [at.path, line, subject].join(":"))),
  );
  for (const site of pruneSites) {
    const { key, subject, at } = site;
    const state = stateOf(site, faulty.has([at.path, at.line, subject].join(":")));
    yield { kind: "prune-site", key, subject, path: at.path, line: at.line, ...state };
  }
}

function stateOf({ live, list, scope, opaque }: PruneSite, isFaulty: boolean): Pick<CheckedSubject, "state" | "why"> {
  const isTracked = scope.by.includes("applyset");
  const lacksList = live && list.state === "absent" && !isTracked;
  if (lacksList && (!opaque || opaque.onlyScriptArguments)) return { state: "violates", why: "it has no allowlist" };
  if (isFaulty) return { state: "violates", why: "its scope or its allowlist is at fault" };
  if (isTracked) return { state: "conforms", why: "an ApplySet tracks what it may delete" };
  if (live && list.state === "present") return { state: "conforms", why: "it lists the kinds that it may delete" };
  if (opaque) return { state: "unknown", why: `${opaque.what} could not be resolved` };
  if (!live) return { state: "exempt", why: "it deletes nothing" };
  return { state: "unknown", why: "nothing says whether its kind takes an allowlist" };
}
