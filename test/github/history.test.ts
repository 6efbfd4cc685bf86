import { Octokit } from "@octokit/rest";
import fc from "fast-check";
import { expect, test } from "vitest";
import { findMergeBase } from "../../src/github/history.js";
import { serveBehindNock } from "../fake-github/behind-nock.js";

/** Commits go on one of three branches, in runs that are longer than a page, and some merge another branch. */
const step = fc.record({
  branch: fc.nat(2),
  merges: fc.option(fc.nat(2), { nil: undefined, freq: 2 }),
  commits: fc.constantFrom(1, 2, 70, 130),
});

test("the merge-base that the histories give is git's", async () => {
  const github = serveBehindNock();
  const property = fc.asyncProperty(fc.array(step, { minLength: 3, maxLength: 8 }), async (steps) => {
    const repo = github.createRepo();
    const tips = [repo.tip(), repo.tip(), repo.tip()];
    for (const { branch, merges, commits } of steps) {
      if (merges !== undefined) tips[branch] = repo.git.commit([tips[branch], tips[merges]], {});
      for (let count = 0; count < commits; count++) tips[branch] = repo.git.commit([tips[branch]], {});
    }
    const api = new Octokit({ auth: github.tokenFor(repo), baseUrl: `${github.url}/api/v3` });
    const [owner, name] = repo.fullName.split("/");
    const found = await findMergeBase({ api, name: { owner, repo: name } }, tips[0], tips[1]);
    expect(found).toBe(repo.git.mergeBase(tips[0], tips[1]));
  });
  await fc.assert(property, { seed: 3, numRuns: 40 });
});
