import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { decide, ownershipOf, type Statement } from "../../src/bot/approval/decision/index.js";
import { SourceFile } from "../../src/model/index.js";

const OWNERS = [
  SourceFile.of("OWNERS", "approvers: [root, departed]\nreviewers: [reviewer]"),
  SourceFile.of("docs/OWNERS", "approvers: [scribe]"),
];
const ACCESS = new Map(
  Object.entries({
    root: "collaborator",
    scribe: "collaborator",
    reviewer: "collaborator",
    reader: "collaborator",
    writer: "writer",
  }),
);

/** "login: text", with any other fields of the statement. */
type Said = string | [string, Partial<Statement>];
const edited = (line: string): Said => [line, { isEdited: true }];
const beforePush = (line: string): Said => [line, { isOnHead: false }];
const review = (reviewState: string, line: string, fields = {}): Said => [
  line,
  { kind: "review", reviewState, ...fields },
];

function decision(said: Said[], { paths = ["main.go"], ...fields } = {}) {
  const statements = said.map((item, index) => {
    const [line, extra] = typeof item === "string" ? [item, {}] : item;
    const [, author, body] = /^(\w+): ?(.*)$/s.exec(line);
    return { key: `comment:${index}`, kind: "comment", author, body, isEdited: false, isOnHead: true, ...extra };
  });
  const pull = { author: "author", title: "Improve widgets", isDraft: false };
  return decide({
    ...pull,
    statements,
    ownership: ownershipOf(paths, OWNERS),
    access: ACCESS,
    withdrawn: [],
    ...fields,
  });
}

describe("approval", () => {
  test.each<[Said[], boolean]>([
    [[], false],
    [["root: /approve"], true],
    [["root: /APPROVE thanks, but cancel the other one"], true],
    [["root: /approve no-issue"], true],
    [["root: /approve cancellation is handled"], true],
    [["root: /approve", "root: /approve cancel, wait for tests"], false],
    [["root: /approve", "root: /remove-approve"], false],
    [["root: /approve cancel", "root: /approve"], true],
    [["root: /approve\n/approve cancel"], false],
    [["root: /approve cancel\n/approve"], true],
    [["root: /approve", "writer: /approve cancel"], true],
    [["root: > /approve\n```\n/approve\n```\n<!--\n/approve\n-->\nsay /approve\n/approved"], false],
    [["root: /lgtm"], false],
    [["reviewer: /approve", "writer: /approve", "scribe: /approve"], false],
    [["departed: /approve"], false],
    [[beforePush("root: /approve")], true],
    [[edited("root: /approve")], false],
    [["root: /approve", edited("root: /approve cancel")], false],
    [[["root: /approve", { kind: "description" }]], false],
    [[review("APPROVED", "root:")], true],
    [[review("APPROVED", "root: typo fixed", { isEdited: true })], true],
    [[review("COMMENTED", "root: /approve", { isEdited: true })], false],
    [[review("APPROVED", "root:"), review("COMMENTED", "root: one more thing")], true],
    [["root: /approve", review("CHANGES_REQUESTED", "root:")], false],
    [[review("DISMISSED", "root: /approve")], false],
  ])("%j: %s", (said, isApproved) => {
    expect(decision(said).isApproved).toBe(isApproved);
  });

  test("needs every file covered, and the root covers all", () => {
    const paths = ["main.go", "docs/a.md"];
    expect(decision(["scribe: /approve"], { paths }).fileGroups.map(({ approvedBy }) => approvedBy)).toEqual([
      [],
      ["scribe"],
    ]);
    expect(decision(["scribe: /approve"], { paths }).isApproved).toBe(false);
    expect(decision(["root: /approve"], { paths }).isApproved).toBe(true);
  });

  test("is implied for the files that the author owns, until they cancel it", () => {
    expect(decision([], { author: "scribe", paths: ["docs/a.md"] }).isApproved).toBe(true);
    expect(decision([], { author: "scribe", paths: ["docs/a.md", "main.go"] }).isApproved).toBe(false);
    expect(decision(["root: /approve cancel"], { author: "root" }).isApproved).toBe(false);
    expect(decision(["root: /approve cancel", "root: /approve"], { author: "root" }).isApproved).toBe(true);
    expect(decision([], { author: "departed" }).isApproved).toBe(false);
  });

  test("is never given to an empty change", () => {
    expect(decision(["root: /approve"], { paths: [] }).isApproved).toBe(false);
  });

  test("doesn't come back when its cancellation is deleted", () => {
    const { withdrawn } = decision(["root: /approve", "root: /approve cancel"]);
    expect(decision(["root: /approve"], { withdrawn }).isApproved).toBe(false);
  });
});

test.each<[Said[], string[]]>([
  [
    ["reader: /lgtm thanks", "writer: /LGTM"],
    ["reader", "writer"],
  ],
  [["author: /lgtm", "stranger: /lgtm"], []],
  [["reader: /lgtm", "writer: /lgtm cancel"], []],
  [["reader: /lgtm", "author: /remove-lgtm"], []],
  [["reader: /lgtm", "stranger: /lgtm cancel"], ["reader"]],
  [[beforePush("reader: /lgtm"), edited("writer: /lgtm")], []],
  [[review("APPROVED", "root:")], []],
  [[review("APPROVED", "root: /lgtm")], ["root"]],
])("lgtm after %j is from %j", (said, logins) => {
  expect(decision(said).lgtmBy).toEqual(logins);
});

test.each<[Said[], string[]]>([
  [
    ["author: /hold for a rebase", "reviewer: /hold", "writer: /hold"],
    ["author", "reviewer", "writer"],
  ],
  [["stranger: /hold", "reader: /hold", "departed: /hold"], []],
  [["root: /hold", "author: Done\r\n/hold cancel"], []],
  [["root: /hold", "writer: /unhold"], []],
  [["root: /remove-hold\n/hold"], []],
  [["root: /hold", "stranger: /hold cancel", edited("writer: /hold cancel")], ["root"]],
  [
    [beforePush("root: /hold"), edited("writer: /hold")],
    ["root", "writer"],
  ],
  [[["author: /hold", { kind: "description" }]], ["author"]],
])("the hold after %j is by %j", (said, logins) => {
  expect(decision(said).heldBy).toEqual(logins);
});

test.each([
  ["WIP: x", true],
  ["[wip] x", true],
  ["Wipe stale certs", false],
  ["Finish the WIP: x", false],
  ["WIP", false],
])("the title %j is work in progress: %s", (title, isWip) => {
  expect(decision([], { title }).isWip).toBe(isWip);
});

test.each<[string, Said[], string, boolean]>([
  ["author", [], "needs-ok-to-test", false],
  ["reader", [], "trusted-author", true],
  ["author", ["author: /ok-to-test", edited("root: /ok-to-test")], "needs-ok-to-test", false],
  ["author", [beforePush("reader: /ok-to-test")], "ok-to-test", true],
  ["author", ["reader: /ok-to-test", "root: /ok-to-test cancel"], "needs-ok-to-test", false],
])("a pull request by %s, after %j, is %s; anyone may retest it: %s", (author, said, testing, mayRetest) => {
  const decided = decision([...said, "stranger: /retest"], { author });
  expect([decided.testing, !decided.commands.at(-1).refusal]).toEqual([testing, mayRetest]);
});

test("only approval and lgtm, with neither a hold nor work in progress, passes", () => {
  const both = "root: /lgtm\n/approve";
  expect(decision([both]).passes).toBe(true);
  for (const said of [["root: /lgtm"], ["root: /approve"], [both, "author: /hold"]])
    expect(decision(said).passes).toBe(false);
  for (const fields of [{ isDraft: true }, { title: "WIP: x" }]) expect(decision([both], fields).passes).toBe(false);
});

describe("in any conversation", () => {
  const command = fc.constantFrom(
    ...["approve", "lgtm", "hold", "ok-to-test"].flatMap((n) => [`/${n}`, `/${n} cancel`]),
  );
  const body = fc.array(command, { minLength: 1, maxLength: 3 }).map((lines) => lines.join("\n"));
  const line = (...logins: string[]) => fc.tuple(fc.constantFrom(...logins), body).map((parts) => parts.join(": "));
  const anyone = line("author", "root", "reviewer", "writer");
  const conversation = fc.array(anyone, { maxLength: 8 });
  const check = (property) => fc.assert(property, { seed: 8, numRuns: 300 });
  const labels = ({ isApproved, lgtmBy, heldBy, testing }) => ({ isApproved, lgtmBy, heldBy, testing });

  test("a stranger changes nothing", () => {
    check(
      fc.property(conversation, line("stranger"), conversation, (before, stranger, after) => {
        expect(labels(decision([...before, stranger, ...after]))).toEqual(labels(decision([...before, ...after])));
      }),
    );
  });

  test("an edited comment never opens the gate", () => {
    check(
      fc.property(
        conversation,
        anyone,
        conversation,
        (before, forged, after) =>
          decision([...before, ...after]).passes || !decision([...before, edited(forged), ...after]).passes,
      ),
    );
  });

  test("deciding again, with what the first decision remembered, gives the same", () => {
    check(
      fc.property(conversation, (said) => {
        const first = decision(said);
        expect(decision(said, { withdrawn: first.withdrawn })).toEqual(first);
      }),
    );
  });
});
