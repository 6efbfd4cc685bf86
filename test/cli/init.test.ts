import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadConfig } from "../../src/engine/index.js";
import { SourceFile } from "../../src/model/index.js";
import { story } from "../demo/story.js";
import { checkJson, ctrlvet, folderWith, repositoryWith } from "../support/folders.js";

const CONFIG = ".github/ctrlvet.yml";

test("from a subfolder, it writes a valid config at the top, with the settings that suit the repository", async () => {
  const folder = repositoryWith({ ...story.main, ...story.pullRequest, OWNERS: "" });
  const run = ctrlvet(["init"], { cwd: join(folder, "controllers") });
  expect(run).toMatchObject({ status: 0, stderr: "", stdout: expect.stringContaining("Found 2 reconcilers") });
  expect(checkJson(folder).rejectedWaivers).toEqual([]);

  const withSuggestions = readFileSync(join(folder, CONFIG), "utf8").replace(/^# (?=\w+: \{)/gm, "");
  expect(await loadConfig(SourceFile.of(CONFIG, withSuggestions))).toMatchObject({
    pause: { require: "all" },
    certs: { exclusive: true },
    approval: { enabled: true },
  });
});

test("in an empty folder, it suggests nothing that does not apply", () => {
  const folder = folderWith();
  expect(ctrlvet(["init", folder]).stdout).toContain("nothing to check yet");
  expect(readFileSync(join(folder, CONFIG), "utf8")).not.toMatch(/pause:|certs:|approval:/);
});

test.each([CONFIG, ".github/ctrlvet.yaml"])("it never overwrites or shadows %s", (path) => {
  const folder = folderWith({ [path]: "broken: [" });
  expect(ctrlvet(["init", folder])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(`${path} already exists`),
  });
  expect(readFileSync(join(folder, path), "utf8")).toBe("broken: [");
  expect(existsSync(join(folder, CONFIG))).toBe(path === CONFIG);
});
