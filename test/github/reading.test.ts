import { Octokit } from "@octokit/rest";
import { beforeEach, describe, expect, test } from "vitest";
import { hunksOf, readChange, sourceFileOf, Store, TooLarge, treesOf } from "../../src/github/index.js";
import { MAX_FILE_BYTES } from "../../src/model/index.js";
import { manyFiles, unavailable } from "../bot/fixtures.js";
import { serveBehindNock } from "../fake-github/behind-nock.js";
import type { FakeGitHub } from "../fake-github/github.js";
import { Reply } from "../fake-github/wire.js";

const MANY = manyFiles(60, (index) => [`pkg/p${index % 6}/f${index}.go`, `package p // ${index}\n`]);

let github: FakeGitHub;
beforeEach(() => void (github = serveBehindNock()));

async function read(pull, store = new Store()) {
  const [owner, repo] = pull.repo.fullName.split("/");
  const log = { debug() {}, info() {}, warn() {}, error() {} };
  const api = new Octokit({ auth: github.tokenFor(pull.repo), baseUrl: `${github.url}/api/v3`, log });
  const repository = { api, name: { owner, repo } };
  github.calls = [];
  const change = await readChange(repository, store, {
    tip: pull.repo.tip(),
    head: pull.head,
    pullNumber: pull.number,
  });
  const blobs = await store.blobs(repository, change.base, change.head);
  return { change, ...treesOf(change, (entry) => sourceFileOf(entry, blobs.get(entry.sha))) };
}

const requests = (part: string) => github.calls.filter((call) => call.includes(part)).length;
const texts = (tree) => Object.fromEntries([...tree.files].map(([path, file]) => [path, file.text]));

describe("reading a change", () => {
  test("takes one archive cold, and only the changed files warm", async () => {
    const repo = github.createRepo(MANY);
    const store = new Store();
    const { head } = await read(repo.open({ "a.go": "package a\n" }), store);
    expect(texts(head)).toEqual({ ...MANY, "a.go": "package a\n" });
    expect([requests("tarball"), requests("blobs")]).toEqual([1, 1]);
    await read(repo.open({ "b.go": "package b\n" }), store);
    expect([requests("tarball"), requests("blobs"), requests("trees")]).toEqual([0, 1, 1]);
  });

  test("believes no archive that .gitattributes has changed", async () => {
    const files = { ...MANY, ".gitattributes": "pkg/p0/ export-ignore\npkg/p1/ eol=crlf\n" };
    const { base } = await read(github.createRepo(files).open({ "a.md": "a" }));
    expect([texts(base), requests("blobs")]).toEqual([files, 20]);
  });

  test.each([unavailable, (serve) => new Reply(200, serve().body.subarray(0, 200))])(
    "does without an archive that fails or breaks off",
    async (fault) => {
      github.sabotage(/archives/, fault, Infinity);
      expect(texts((await read(github.createRepo(MANY).open({ "a.md": "a" }))).head)).toEqual(MANY);
    },
  );

  test("works with a cache that is smaller than the change, and keeps within it", async () => {
    const store = new Store(2000);
    expect(texts((await read(github.createRepo(MANY).open({ "a.md": "a" }), store)).head)).toEqual(MANY);
    expect(store.cachedBytes).toBeLessThanOrEqual(2000);
  });

  test("walks the folders of a tree that GitHub truncates", async () => {
    const repo = github.createRepo(MANY);
    repo.maxTreeEntries = 12;
    const pull = repo.open({ "a.md": "a" });
    expect(texts((await read(pull)).head)).toEqual(MANY);
    repo.maxTreeEntries = 8;
    await expect(read(pull)).rejects.toThrow(TooLarge);
  });

  test("downloads no link, submodule or file that is not analysed", async () => {
    const files = { "run.sh": { link: "/outside" }, lib: { submodule: "1".repeat(40) }, "vendor/a.go": "package a\n" };
    const { base, head } = await read(github.createRepo(files).open({ "logo.png": "png" }));
    expect([head.submodules, head.otherPaths, requests("blobs")]).toEqual([["lib"], ["vendor/a.go", "logo.png"], 0]);
    expect(head.files.get("run.sh").problem.reason).toContain("symbolic link");
    expect(head.files.get("run.sh")).toBe(base.files.get("run.sh"));
  });

  test("downloads a file past the size limit only if the change touches it", async () => {
    const large = (letter: string) => Buffer.alloc(MAX_FILE_BYTES + 1, letter);
    const { head } = await read(github.createRepo({ "old.yaml": large("a") }).open({ "new.yaml": large("b") }));
    expect([head.files.get("old.yaml").bytes.length, requests("blobs")]).toEqual([0, 1]);
    expect(head.files.get("new.yaml").problem.pastLimit).toBe(true);
  });

  test("copes with a patch of many megabytes", async () => {
    const files = [{ filename: "a.md", status: "added", patch: "+a line\n".repeat(1_500_000) }];
    github.sabotage(/compare/, (serve) => new Reply(200, { ...JSON.parse(serve().body.toString()), files }));
    expect((await read(github.createRepo().open({ "a.md": "a" }))).change.files).toHaveLength(1);
  });

  test("finds moved files that GitHub does not list", async () => {
    github.sabotage(/compare/, (serve) => new Reply(200, { ...JSON.parse(serve().body.toString()), files: [] }));
    const pull = github.createRepo({ "a.sh": "a\n" }).open({ "a.sh": null, "b.sh": "a\n" });
    expect([...(await read(pull)).change.renames]).toEqual([["a.sh", "b.sh"]]);
  });
});

test("a patch's hunks give the new lines, and which of them stand at a change", () => {
  const patch = "@@ -1,3 +1,2 @@\n a\r\n-b\n c\n@@ -9,2 +8 @@ heading\n x\n-y\n\\ No newline at end of file";
  const brief = hunksOf(patch).map((hunk) => hunk.map((l) => `${l.number}${l.text}${l.isChanged ? "!" : ""}`));
  expect(brief).toEqual([["1a", "2c!"], ["8x!"]]);
});
