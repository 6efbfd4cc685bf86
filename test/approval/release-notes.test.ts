import { expect, test } from "vitest";
import { releaseNoteIn } from "../../src/bot/approval/decision/release-note.js";
import { CONFIG, replies } from "../bot/fixtures.js";
import { CODE, explanation, GATE, OPEN, scene, state } from "./scene.js";

const NEEDED = "do-not-merge/release-note-label-needed";
const ON = { files: { [CONFIG]: "approval: { enabled: true, releaseNotes: true }\nlabels: false\n" } };
const block = (text: string) => `What it does.\n\n\`\`\`release-note\n${text}\n\`\`\`\n`;

test.each([
  ["", "missing"],
  [block("  "), "missing"],
  ["```\nFixed pausing.\n```", "missing"],
  [`<!--\n${block("An example from the template")}-->`, "missing"],
  [block("NONE"), "none"],
  [block('"no".'), "none"],
  [block("None of the flags is required now."), "given"],
  [block("Fixed pausing.").replaceAll("\n", "\r\n"), "given"],
  ["**Release note**:\n<!-- Write NONE if there is none. -->\n```release-note\nFixed.\n```", "given"],
  [block("NONE") + block("Fixed pausing."), "given"],
  [block("Action Required: rename the flag."), "action-required"],
])("the description %j has the note %s", (description, expected) => {
  expect(releaseNoteIn(description)).toBe(expected);
});

test("a missing note holds the check, and the label follows the description", async () => {
  const { bot, pull, say } = await scene(CODE, ON);
  await say("maintainer", "/approve\n/lgtm");
  expect([state(pull), pull.check(GATE).output.title]).toEqual([
    ["failure", "approved", NEEDED, "lgtm"],
    "Needs a release note",
  ]);
  expect(explanation(pull)).toContain("/release-note-none");
  for (const [text, label] of [
    ["Fixed.", "release-note"],
    ["action required: x", "release-note-action-required"],
    ["NONE", "release-note-none"],
  ]) {
    pull.edit({ body: block(text) });
    await bot.settle();
    expect(state(pull)).toEqual([...OPEN, label]);
  }
  expect(await bot.secondPass()).toEqual([]);
});

test.each(["colleague", "triager"])(
  "/release-note-none by %s outlasts a push, and gives way to a note",
  async (login) => {
    const { bot, pull, say } = await scene(CODE, ON);
    const comment = await say(login, "/release-note-none");
    pull.push({ "pkg/more.go": "package widget\n" });
    await bot.settle();
    expect([pull.labels, comment.reactors.length]).toEqual([["release-note-none"], 1]);
    pull.edit({ body: block("Fixed.") });
    await bot.settle();
    expect([pull.labels, replies(pull)]).toEqual([["release-note"], []]);
  },
);

test.each([
  ["stranger", "", NEEDED, "only the author and collaborators"],
  ["writer", block("Fixed."), "release-note", "the description has a release note"],
])("/release-note-none by %s under %j is refused", async (login, body, label, reason) => {
  const { pull, say } = await scene(CODE, ON);
  pull.edit({ body });
  await say(login, "/release-note-none");
  expect([pull.labels, replies(pull)]).toEqual([[label], [expect.stringContaining(reason)]]);
});

test("while release notes are off, their command and labels are left to others", async () => {
  const { pull, say } = await scene();
  pull.setLabel("prow[bot]", "release-note");
  const comment = await say("writer", "/release-note-none");
  await say("maintainer", "/approve\n/lgtm");
  expect([state(pull), comment.reactors, replies(pull)]).toEqual([[...OPEN, "release-note"], [], []]);
});

test("a mistake elsewhere in the config doesn't lift the requirement", async () => {
  const config = "approval:\n  releaseNotes: true\n\n  enabled: true\nmode: advisry\n";
  const { pull } = await scene(CODE, { files: { [CONFIG]: config } });
  expect(pull.labels).toContain(NEEDED);
});
