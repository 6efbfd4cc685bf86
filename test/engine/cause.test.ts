import { expect, test } from "vitest";
import { toCandidates } from "../../src/engine/candidates.js";
import { Tree } from "../../src/model/index.js";

test("a finding carries its violation's cause, which changes neither its identity nor its fingerprint", () => {
  const violation = {
    rule: "a/b",
    key: "k",
    subject: "s",
    at: { path: "a.go", line: 1 },
    severity: "warning",
    message: "m",
  } as const;
  const findingOf = (extras) => toCandidates([{ ...violation, ...extras }], new Tree([]))[0].finding;
  expect(findingOf({ cause: "role.yaml" })).toStrictEqual({ ...findingOf({}), cause: "role.yaml" });
  expect(findingOf({})).not.toHaveProperty("cause");
});
