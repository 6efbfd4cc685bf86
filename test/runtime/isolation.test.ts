import { createHash } from "node:crypto";
import { fileURLToPath } from "node:url";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { CouldNotRun } from "../../src/bot/isolation/analyser.js";
import { FileCache } from "../../src/bot/isolation/file-cache.js";
import { Pool } from "../../src/bot/isolation/pool.js";
import { DEFAULT_CONFIG, MAX_FILE_BYTES } from "../../src/model/index.js";
import { type Files, reportOn } from "../support/trees.js";

const LIMITS = { processes: 3, deadlineMs: 100_000, memoryMb: 256 };
const SCRIPTED = fileURLToPath(new URL("fixtures/scripted-child.js", import.meta.url));
const FAULTY = { "hack/deploy.sh": "#!/bin/sh\nkubectl apply --prune -l app=widgets -f config/\n" };

function openPool(limits = {}, program?: string) {
  const pool = new Pool({ ...LIMITS, ...limits }, program);
  onTestFinished(() => pool.close());
  return pool;
}

function analysisOf(headFiles: Files, baseFiles: Files = {}, commit = "head", installationId = 1) {
  const blobs = new Map();
  const snapshot = (files: Files) => ({
    commit,
    files: Object.entries(files).map(([path, content]) => {
      const bytes = Buffer.from(content);
      const sha = createHash("sha1").update(content).digest("hex");
      blobs.set(sha, bytes);
      return { path, sha, size: bytes.length };
    }),
    links: [],
    otherPaths: [],
    submodules: [],
  });
  const head = snapshot(headFiles);
  const base = snapshot(baseFiles);
  return { installationId, head, base, blobs, renames: new Map(), config: DEFAULT_CONFIG };
}

const scripted = (script: string, installationId = 1) => analysisOf({}, {}, script, installationId);

describe("the analysis process", () => {
  test("gives the engine's report, also for a repository that crosses in several parts", async () => {
    const filler = Object.fromEntries([1, 2, 3, 4].map((n) => [`a${n}.txt`, `${n}`.repeat(5_000_000)]));
    const head = { ...filler, ...FAULTY };
    const base = filler;
    const report = await openPool({ memoryMb: 1024 }).analyse(analysisOf(head, base));
    expect(report.findings.map(({ rule }) => rule)).toEqual(["prune/no-allowlist"]);
    expect(report).toEqual(await reportOn(head, base));
  });

  test("is sent only the bytes that it lacks", async () => {
    const pool = openPool({ memoryMb: 1024 });
    await pool.analyse(analysisOf(FAULTY));
    const next = analysisOf({ ...FAULTY, "new.sh": "true\n" }, FAULTY);
    const get = vi.spyOn(next.blobs, "get");
    expect((await pool.analyse(next)).preexisting).toHaveLength(1);
    expect(get.mock.calls).toEqual([[next.head.files[1].sha]]);
  });

  test("can't pass a change whose bytes are missing", async () => {
    const failure = openPool().analyse({ ...analysisOf(FAULTY), blobs: new Map() });
    await expect(failure).rejects.toThrow(new CouldNotRun("the analysis crashed: hack/deploy.sh was not downloaded"));
  });
});

describe("the pool", () => {
  test("keeps a process from one analysis to the next, and gives it no environment", async () => {
    vi.stubEnv("WEBHOOK_SECRET", "hush");
    onTestFinished(() => void vi.unstubAllEnvs());
    const pool = openPool({}, SCRIPTED);
    await pool.analyse(scripted("fine"));
    const { env, served } = await pool.analyse(scripted("fine"));
    expect(served).toBe(1);
    expect(env).not.toHaveProperty("WEBHOOK_SECRET");
    expect(env).not.toHaveProperty("PATH");
  });

  test.each([
    ["spin", { deadlineMs: 50 }, "took longer than the limit of 0.05 s"],
    ["hoard", {}, "memory cap of 256 MB"],
    ["exit", {}, "ended with status 3"],
    ["throw", {}, "crashed: too deep"],
  ])("says that an analysis could not run: %s", async (script, limits, message) => {
    const error = await openPool(limits, SCRIPTED)
      .analyse(scripted(script))
      .catch((error) => error);
    expect(error).toBeInstanceOf(CouldNotRun);
    expect(error.message).toContain(message);
  });

  test.each(["hoard", "throw", "bloat"])("replaces a process after: %s", async (script) => {
    const pool = openPool({ processes: 1 }, SCRIPTED);
    await pool.analyse(scripted(script)).catch(() => undefined);
    expect((await pool.analyse(scripted("fine"))).served).toBe(0);
  });

  test("doesn't blame a change for what earlier ones left in the process", async () => {
    const pool = openPool({}, SCRIPTED);
    await pool.analyse(scripted("fine"));
    expect((await pool.analyse(scripted("hoard if warm"))).served).toBe(0);
  });

  test("doesn't blame a change for a shutdown", async () => {
    const pool = openPool({}, SCRIPTED);
    await expect(pool.analyse(scripted("terminate"))).rejects.not.toBeInstanceOf(CouldNotRun);
    const interrupted = pool.analyse(scripted("spin"));
    pool.close();
    await expect(interrupted).rejects.not.toBeInstanceOf(CouldNotRun);
  });

  test("lets one hostile change stall no other, and many stall no other installation", async () => {
    const pool = openPool({}, SCRIPTED);
    const stall = () => void pool.analyse(scripted("spin")).catch(() => undefined);
    stall();
    await expect(pool.analyse(scripted("fine"))).resolves.toHaveProperty("pid");
    [1, 2, 3].forEach(stall);
    await expect(pool.analyse(scripted("fine", 2))).resolves.toHaveProperty("pid");
  });
});

describe("the file cache", () => {
  function checkOut(cache: FileCache, files: Files) {
    const { blobs, ...sides } = analysisOf(files);
    const checkout = cache.checkout(sides);
    return { missing: checkout.missing.length, files: checkout.trees(blobs).head.files };
  }

  test("gives the same object for the same blob at the same path only", () => {
    const cache = new FileCache(1_000_000);
    const first = checkOut(cache, { "a.go": "one", "b.go": "two" });
    const second = checkOut(cache, { "a.go": "one", "b.go": "changed", "c.go": "one" });
    expect(second.files.get("a.go")).toBe(first.files.get("a.go"));
    expect([second.files.get("b.go").text, second.files.get("c.go").path]).toEqual(["changed", "c.go"]);
  });

  test("is bounded, yet serves a change that is larger than it", () => {
    const cache = new FileCache(25_000);
    const files = Object.fromEntries([1, 2, 3, 4, 5].map((n) => [`${n}.go`, `${n}`.repeat(10_000)]));
    checkOut(cache, files);
    const again = checkOut(cache, files);
    expect(again.missing).toBe(3);
    expect([...again.files.values()].map(({ text }) => text)).toEqual(Object.values(files));
  });

  test("keeps no file that is too large to parse, since only some changes bring its bytes", () => {
    const cache = new FileCache(4 * MAX_FILE_BYTES);
    const files = { "big.yaml": "#".repeat(MAX_FILE_BYTES + 1) };
    checkOut(cache, files);
    expect(checkOut(cache, files).missing).toBe(1);
  });
});
