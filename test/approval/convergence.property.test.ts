import fc from "fast-check";
import { expect, test } from "vitest";
import { lostAnswer, replies, unavailable } from "../bot/fixtures.js";
import { addWorkflowRun } from "../fake-github/approval-routes.js";
import { GATE, HOLD, scene } from "./scene.js";

const COMMANDS = ["/approve", "/approve cancel", "/lgtm", "/hold", "/hold cancel", "/retest", "/approve\n/lgtm"];
const ROUTES = [/^POST .*check-runs/, /labels/, /^POST .*comments$/, /reactions/, /rerun/, /collaborators/];

const step = fc.oneof(
  {
    weight: 5,
    arbitrary: fc.record({
      login: fc.constantFrom("maintainer", "maintainer", "stranger"),
      body: fc.constantFrom(...COMMANDS),
    }),
  },
  fc.record({ push: fc.nat() }),
  {
    weight: 2,
    arbitrary: fc.record({ route: fc.constantFrom(...ROUTES), fault: fc.constantFrom(lostAnswer, unavailable) }),
  },
  fc.record({ killAfter: fc.nat(20) }),
);

test("after any commands, pushes and faults, the gate is right and a second pass plans nothing", async () => {
  const story = fc.array(fc.tuple(step, fc.boolean()), { minLength: 6, maxLength: 12 });
  await fc.assert(fc.asyncProperty(story, play), { seed: 8, numRuns: 15 });
});

async function play(story) {
  const { bot, github, pull } = await scene();
  const runs = [addWorkflowRun(pull, "failure")];
  const expected = { approved: false, held: false, lgtm: false };
  // An lgtm that follows a push before the bot has seen it may be dropped, but never the other way round.
  let isHeadSeen = true;
  let isLgtmCertain = false;

  for (const [{ login, body, push, route, fault, killAfter }, settles] of story) {
    if (body) pull.comment(login, body);
    for (const line of login === "maintainer" ? body.split("\n") : []) {
      if (line.startsWith("/approve")) expected.approved = line === "/approve";
      if (line.startsWith("/hold")) expected.held = line === "/hold";
      if (line === "/lgtm") {
        expected.lgtm = true;
        isLgtmCertain = isLgtmCertain || isHeadSeen;
      }
    }
    if (push !== undefined) {
      pull.push({ "pkg/widget.go": `package widget // ${push}\n` });
      runs.push(addWorkflowRun(pull, "failure"));
      expected.lgtm = false;
      isLgtmCertain = false;
      isHeadSeen = false;
    }
    if (route) github.sabotage(route, fault, 2);
    if (killAfter !== undefined) await bot.killAfter(killAfter);
    if (settles) await bot.resync();
    isHeadSeen ||= settles;
  }
  github.heal();
  await bot.resync();

  const has = (label: string) => pull.labels.includes(label);
  const lgtm = expected.lgtm && (isLgtmCertain || has("lgtm"));
  expect({ approved: has("approved"), held: has(HOLD), lgtm: has("lgtm") }).toEqual({ ...expected, lgtm });
  expect(pull.check(GATE).conclusion).toBe(expected.approved && lgtm && !expected.held ? "success" : "failure");
  expect(new Set(replies(pull).map((reply) => reply.split("\n")[0])).size).toBe(replies(pull).length);
  for (const run of runs) if (run.starts.length > 0) run.conclusion = "failure";
  expect(await bot.secondPass()).toEqual([]);
}
