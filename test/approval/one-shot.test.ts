import { describe, expect, test } from "vitest";
import { lostAnswer, replies, unavailable } from "../bot/fixtures.js";
import { addWorkflowRun } from "../fake-github/approval-routes.js";
import { CODE, HOLD, scene } from "./scene.js";

const OUTSIDER = { author: "outsider" };
const MORE = { "pkg/more.go": "package widget\n" };

describe("/ok-to-test", () => {
  test("approves the runs that wait, for this head only", async () => {
    const { bot, pull, say } = await scene(CODE, OUTSIDER);
    const first = addWorkflowRun(pull, "action_required");
    await say("outsider", "/ok-to-test");
    expect([pull.labels, first.starts]).toEqual([["needs-ok-to-test"], []]);
    await say("triager", "/ok-to-test");
    expect([pull.labels, first.starts]).toEqual([["ok-to-test"], ["approve"]]);

    pull.push(MORE);
    const second = addWorkflowRun(pull, "action_required");
    await bot.settle();
    await say("outsider", "/retest\n/test all");
    expect([pull.labels, second.starts]).toEqual([["ok-to-test"], []]);
    expect(replies(pull).at(-1)).toContain("`/retest` failed: the workflows wait for `/ok-to-test`.");
  });

  test("that is seen late starts the runs that were there before it, and no others", async () => {
    const { bot, pull } = await scene(CODE, OUTSIDER);
    pull.push(MORE);
    const earlier = addWorkflowRun(pull, "action_required");
    pull.comment("writer", "/ok-to-test");
    const later = addWorkflowRun(pull, "action_required");
    await bot.settle();
    expect([earlier.starts, later.starts]).toEqual([["approve"], []]);
    expect(replies(pull)).toEqual([expect.stringContaining("post it again")]);
  });
});

describe("/retest", () => {
  test("runs the failed jobs of tests again, and leaves other runs alone", async () => {
    const { pull, say } = await scene();
    const runs = [
      addWorkflowRun(pull, "failure"),
      addWorkflowRun(pull, "timed_out"),
      addWorkflowRun(pull, "cancelled", {}, { workflow_id: 1 }),
      addWorkflowRun(pull, "success", {}, { workflow_id: 1 }),
      addWorkflowRun(pull, "failure", {}, { event: "release" }),
      addWorkflowRun(pull, "failure", {}, { event: "push" }),
    ];
    await say("stranger", "/retest please");
    expect(runs.map(({ starts }) => starts.join())).toEqual(["rerun-failed-jobs", "rerun-failed-jobs", "", "", "", ""]);
    await say("writer", "/retest");
    expect(runs.at(-1).starts).toEqual(["rerun-failed-jobs"]);
  });

  test.each([
    ["a comment", (pull) => pull.comment("writer", "/retest")],
    ["a review", (pull) => pull.review("writer", { body: "/retest" })],
    [
      "a comment on a line",
      (pull) => pull.review("writer", { comments: [{ line: 1, path: "pkg/widget.go", body: "/retest" }] }),
    ],
  ])("in %s is carried out once, through restarts and pushes", async (_, give) => {
    const { bot, pull } = await scene();
    const run = addWorkflowRun(pull, "failure");
    give(pull);
    await bot.settle();
    const failedLater = addWorkflowRun(pull, "failure");
    expect(await bot.secondPass()).toEqual([]);
    pull.push(MORE);
    const next = addWorkflowRun(pull, "failure");
    await bot.settle();
    expect([run.starts, failedLater.starts, next.starts]).toEqual([["rerun-failed-jobs"], [], []]);
  });

  test("is not repeated when its answer is lost and the run fails again at once", async () => {
    const { github, pull, say } = await scene();
    const run = addWorkflowRun(pull, "failure");
    github.sabotage(/rerun/, (serve) => {
      const reply = lostAnswer(serve);
      run.conclusion = "failure";
      return reply;
    });
    await say("writer", "/retest");
    expect([run.starts, replies(pull)]).toEqual([["rerun-failed-jobs"], []]);
  });

  test("that keeps failing doesn't hold the gate up, and is carried out in the end", async () => {
    const { bot, github, pull, say } = await scene();
    const run = addWorkflowRun(pull, "failure");
    github.sabotage(/rerun/, unavailable, Infinity);
    await say("writer", "/retest\n/hold");
    expect(pull.labels).toEqual([HOLD]);
    github.heal();
    await bot.resync();
    expect(run.starts).toEqual(["rerun-failed-jobs"]);
  });

  test("says so when the workflow is still running", async () => {
    const { pull, say } = await scene();
    addWorkflowRun(pull, null);
    await say("writer", "/retest");
    expect(replies(pull)).toEqual([expect.stringContaining("still running: `CI`")]);
  });

  test("without the permission tells the commenter, once", async () => {
    const { bot, repo, pull, say } = await scene();
    repo.mayRunActions = false;
    addWorkflowRun(pull, "failure");
    await say("writer", "/retest");
    expect(await bot.secondPass()).toEqual([]);
    expect(replies(pull)).toEqual([
      expect.stringContaining("@writer `/retest` failed: the App lacks the `actions: write`"),
    ]);
  });

  test("does nothing from an edited or a day-old comment", async () => {
    const { bot, pull, say } = await scene();
    const run = addWorkflowRun(pull, "failure");
    pull.editComment("writer", await say("writer", "Flaky?"), "/retest");
    const longAgo = new Date(Date.now() - 2 * 24 * 3_600_000).toISOString();
    Object.assign(pull.comment("writer", "/retest"), { created_at: longAgo, updated_at: longAgo });
    await bot.settle();
    expect(run.starts).toEqual([]);
  });
});

const JOBS = { lint: "failure", "unit (1.25)": "success", "end to end": "failure", build: "failure" };

test.each([
  ["/test lint", ["lint"], ""],
  ["/test End to End", ["end to end"], ""],
  ["/test unit please", ["unit (1.25)"], ""],
  ["/test ci", ["rerun"], ""],
  ["/test all", ["rerun"], ""],
  ["/test lnit", [], "names no job or workflow of this commit, which has `lint`, `unit (1.25)`"],
  ["/test lint unit", ["lint"], 'GitHub answered 403, "This workflow is already running"'],
  ["/test lint\n/test build", ["lint"], "still running: `CI`"],
])("%j starts %j", async (command, starts, reply) => {
  const { pull, say } = await scene();
  const run = addWorkflowRun(pull, "failure", JOBS);
  await say("writer", command);
  expect(run.starts).toEqual(starts);
  expect(replies(pull)).toEqual(reply ? [expect.stringContaining(reply)] : []);
});

test.each([
  [{ protection: ["lint", "unit (1.25)"] }, ["lint"], 0],
  [{ rulesets: ["build"] }, ["build"], 0],
  [{ protection: ["lint"], rulesets: ["build", "end to end"] }, ["rerun-failed-jobs"], 0],
  [{}, [], 1],
])("/retest-required with %j starts %j", async (required, starts, replyCount) => {
  const { repo, pull, say } = await scene();
  Object.assign(repo.required, required);
  const run = addWorkflowRun(pull, "failure", JOBS);
  await say("writer", "/retest-required");
  expect([run.starts, replies(pull).length]).toEqual([starts, replyCount]);
});

describe("/area", () => {
  test("adds and removes labels that exist, for anyone", async () => {
    const { repo, pull, say } = await scene();
    repo.labels.push({ name: "area/API" }, { name: "area/docs" });
    await say("stranger", "/area api docs nowhere");
    expect(pull.labels).toEqual(["area/API", "area/docs"]);
    expect(replies(pull)).toEqual([expect.stringContaining("the repository has no label `area/nowhere`")]);
    await say("stranger", "/remove-area docs");
    expect(pull.labels).toEqual(["area/API"]);
  });

  test("works once in the description, so a label that someone removes stays off", async () => {
    const { bot, repo, pull } = await scene();
    repo.labels.push({ name: "area/api" });
    pull.edit({ body: "/area api" });
    await bot.settle();
    expect(pull.labels).toEqual(["area/api"]);
    pull.setLabel("writer", "area/api", false);
    pull.push(MORE);
    await bot.settle();
    expect(pull.labels).toEqual([]);
  });
});
