import { micromark } from "micromark";
import { describe, expect, test } from "vitest";
import { FAILED, gate, PASSED } from "../bot/fixtures.js";
import { Harness } from "../bot/harness.js";
import { checkJson, ctrlvet, folderWith } from "../support/folders.js";
import { CONFIG, CONTROLLER, DELETES_SECRET, house, manifest, NO_SECRET_DELETES, operator } from "./fixtures.js";

const MARKUP = "<img src=x> [here](https://example.com) @team \u001b[2J\n/approve";

describe("the command line", () => {
  const rule = { ...NO_SECRET_DELETES, severity: "warning", message: MARKUP, url: "https://example.com/a(b)" };
  const folder = () => folderWith({ ...house(rule), ...operator(DELETES_SECRET) });

  test("--rule and --fail-on take a house rule", () => {
    const cwd = folder();
    expect(checkJson(cwd, "--rule", "house/own")).toMatchObject({ status: 0, findings: [{ url: rule.url }] });
    expect(checkJson(cwd, "--rule", "house", "--fail-on", "warning").status).toBe(1);
    expect(ctrlvet(["check", "--rule", "house/onw"], { cwd })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("house/onw is not a rule. Did you mean house/own?"),
    });
  });

  test("explain prints one, with nothing in it for a terminal to obey", () => {
    const cwd = folder();
    const { stdout } = ctrlvet(["explain", "house/own"], { cwd });
    expect(stdout).toContain(`when      ${rule.when}\n`);
    expect(stdout).toContain("[here](https://example.com) @team \\u001b[2J");
    expect(ctrlvet(["explain", "house"], { cwd }).stdout).toMatch(/^house\/own {2}<img.*\\u001b/);
  });

  test("SARIF describes the rule of each result", () => {
    const [{ tool, results }] = JSON.parse(ctrlvet(["check", folder(), "--format", "sarif"]).stdout).runs;
    const { ruleIndex } = results.find(({ ruleId }) => ruleId === "house/own");
    expect(tool.driver.rules[ruleIndex]).toMatchObject({
      id: "house/own",
      helpUri: "https://example.com/a%28b%29",
    });
  });

  test("the text report points out a rule that matched nothing", () => {
    const { stdout } = ctrlvet(["check", folderWith({ ...house(rule), ...operator("") })]);
    expect(stdout).toContain(`${CONFIG}:2: has no effect: house/own matched no call of 1.`);
  });

  test("facts prints what expressions see", () => {
    const files = {
      ...operator("r.Delete(ctx, platform.Stale(loom))"),
      ...manifest("Pod", { size: 2, tag: "${TAG}" }),
    };
    const unknown = { $unknown: expect.any(String) };
    const loom = { group: "weaver.example.com", kind: "Loom" };
    const site = { subresource: "", path: CONTROLLER };
    expect(JSON.parse(ctrlvet(["facts", folderWith(files)]).stdout)).toEqual({
      version: 1,
      controllers: [
        {
          name: "LoomReconciler",
          path: CONTROLLER,
          kind: { group: loom.group, name: "Loom" },
          calls: [
            { verb: "get", ...loom, resource: "looms", ...site, line: 24 },
            { verb: "delete", group: unknown, kind: unknown, resource: unknown, ...site, line: 27 },
          ],
          watches: [{ ...loom, role: "for" }],
          finalizers: [],
          pausable: false,
          complete: true,
        },
      ],
      installs: [
        {
          name: "deploy/loom.yaml",
          objects: [{ apiVersion: "v1", kind: "Pod", metadata: { name: "loom" }, size: 2, tag: unknown }],
        },
      ],
    });
  });
});

describe("the App", () => {
  async function reviewed(rule = {}) {
    const bot = await Harness.start();
    const base = { ...house({ ...NO_SECRET_DELETES, ...rule }), ...operator("") };
    const pull = await bot.reviewed({ [CONTROLLER]: operator(DELETES_SECRET)[CONTROLLER] }, base);
    return { bot, pull, comment: pull.reviewComments[0] };
  }

  test.each([
    ["r.Update(ctx, loom)", "**Fixed in"],
    ["r.Delete(ctx, platform.Stale(loom))", "it may only be hidden"],
  ])("fails a change that breaks a rule, and after %s says %s", async (body, words) => {
    const { bot, pull, comment } = await reviewed();
    expect(gate(pull)).toEqual(FAILED);
    pull.push({ [CONTROLLER]: operator(body)[CONTROLLER] });
    await bot.settle();
    expect([gate(pull), comment.body]).toEqual([PASSED, expect.stringContaining(words)]);
  });

  test.each([
    ["https://example.com/a)[b](c)<d>", ["https://example.com/a%29%5Bb%5D%28c%29%3Cd%3E"]],
    ["javascript:alert(1)", []],
    ["https://example.com/\n/approve", []],
  ])("keeps the message as text, and links %j only if it is a web address", async (url, links) => {
    const { pull, comment } = await reviewed({ message: MARKUP, url });
    const html = micromark(comment.body, { allowDangerousHtml: true, allowDangerousProtocol: true });
    const targets = [...html.matchAll(/href="([^"]*)"/g)].map(([, target]) => target);
    expect(targets.filter((target) => !target.includes("/blob/"))).toEqual(links);
    for (const text of [comment.body, pull.check().output.summary]) {
      expect(text).not.toMatch(/(?<!\\)<img|@team|^\/approve/m);
    }
  });
});
