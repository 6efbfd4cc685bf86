import { describe, expect, test } from "vitest";
import { story } from "../demo/story.js";
import { folderWith, inShell } from "../support/folders.js";
import { FAULTY } from "../support/scripts.js";

const couldNotRun = (cause) => ({ status: 2, stderr: expect.stringMatching(new RegExp(`^ctrlvet: .*${cause}.*\n$`)) });

test("a report that is cut short in its file exits 2", () => {
  const run = inShell(folderWith({ "a.sh": FAULTY }), "ulimit -f 1; ctrlvet check --format sarif > report.sarif");
  expect(run).toMatchObject(couldNotRun("can't write to standard output"));
});

test("a reader that has had enough is no failure", () => {
  const run = inShell(folderWith({ "a.sh": FAULTY }), '{ ctrlvet check --format sarif; echo "status $?" >&2; } | true');
  expect(run.stderr).toBe("status 1\n");
});

// Only Linux has /dev/full and enforces `ulimit -v`.
describe.runIf(process.platform === "linux")("on Linux", () => {
  test.each(["check", "explain", "--help"])("%s onto a full disk exits 2 with the cause", (command) => {
    expect(inShell(folderWith(), `ctrlvet ${command} > /dev/full`)).toMatchObject(couldNotRun("the disk is full"));
  });

  test("a full disk under standard error changes no status", () => {
    expect(inShell(folderWith(), "ctrlvet check nowhere 2> /dev/full").status).toBe(2);
  });

  test("a check runs under a limit on virtual memory", () => {
    const run = inShell(folderWith({ ...story.main, ...story.pullRequest }), "ulimit -v 8000000; ctrlvet check");
    expect(run).toMatchObject({ status: 1, stderr: "", stdout: expect.stringContaining(".go:") });
  });
});
