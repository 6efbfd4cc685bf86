import { APP } from "./app.js";
import type { FakePull } from "./pull.js";
import { found, need, page, Reply, type Request, type Routes } from "./wire.js";

const MAX_BODY = 65_536;

export function pullOf({ repo }: Request, number: string): FakePull {
  return found(repo.pulls[Number(number) - 1]);
}

export function byId(items, id: string) {
  return found(items.find((item) => item.id === Number(id)));
}

function checked(body: string): string {
  need(body?.length > 0 && body.length <= MAX_BODY, "body is missing or too long");
  return body;
}

function createCheckRun({ github, repo, body }: Request) {
  const { title, summary, annotations = [] } = body.output;
  need(repo.git.commits.has(body.head_sha), "no commit found for head_sha");
  need(title && summary && Buffer.byteLength(summary) <= 65_535, "the summary is missing or too long");
  need(annotations.length <= 50, "no more than 50 annotations per request");
  need(
    annotations.every((note) => 0 < note.start_line && note.start_line <= note.end_line),
    "bad annotation lines",
  );
  const run = { ...body, id: github.nextId(), app: { id: APP.id }, started_at: github.now() };
  repo.checkRuns.push(run);
  return run;
}

/** One comment outside a hunk, or across two, fails the whole review. */
function createReview(request: Request, number: string) {
  const pull = pullOf(request, number);
  const { commit_id: commit, event, body, comments = [] } = request.body;
  need(event === "COMMENT", "the App must never approve or request changes");
  need(request.repo.git.history(pull.head).has(commit), "commit_id is not part of the pull request");
  const files = pull.files(commit);
  for (const { path, line, start_line: start = line, side, body } of comments) {
    const patch = files.find(({ filename }) => filename === path)?.patch ?? "";
    const hunks = [...patch.matchAll(/^@@ \S+ \+(\d+),(\d+)/gm)].map(([, first, size]) => [+first, +first + +size]);
    const isInDiff = hunks.some(([first, end]) => first <= start && start <= line && line < end);
    need(checked(body) && side === "RIGHT" && isInDiff, "line must be part of the diff");
  }
  return new Reply(200, pull.review(APP.login, { body: checked(body), commit, comments }));
}

/** Pull requests, checks, reviews and comments. */
export const reviewRoutes: Routes = {
  "GET ~/pulls": (request) =>
    page(
      request,
      request.repo.pulls.filter(({ state }) => state === "open").map((pull) => pull.json()),
    ),
  "GET ~/pulls/#": (request, number) => pullOf(request, number).json(),
  "GET ~/commits/*/pulls": (request, sha) => {
    const { pulls, git } = request.repo;
    const holding = pulls.filter((pull) => !pull.isFromFork && git.history(pull.head).has(sha));
    return page(
      request,
      holding.map((pull) => pull.json()),
    );
  },

  "POST ~/check-runs": createCheckRun,
  "GET ~/commits/*/check-runs": (request, sha) =>
    page(request, request.repo.checkRuns.filter((run) => run.head_sha === sha).reverse(), "check_runs"),

  "GET ~/pulls/#/reviews": (request, number) => page(request, pullOf(request, number).reviews),
  "POST ~/pulls/#/reviews": createReview,
  "PUT ~/pulls/#/reviews/#": (request, number, id) =>
    Object.assign(byId(pullOf(request, number).reviews, id), { body: checked(request.body.body) }),
  "GET ~/pulls/#/comments": (request, number) => page(request, pullOf(request, number).reviewComments),
  "PATCH ~/pulls/comments/#": ({ repo, body }, id) =>
    Object.assign(
      byId(
        repo.pulls.flatMap((pull) => pull.reviewComments),
        id,
      ),
      { body: checked(body.body) },
    ),

  "GET ~/issues/#/comments": (request, number) =>
    page(
      request,
      pullOf(request, number).comments.map((c) => ({ ...c, reactions: { total_count: c.reactors.length } })),
    ),
  "POST ~/issues/#/comments": (request, number) =>
    pullOf(request, number).comment(APP.login, checked(request.body.body)),

  "GET ~/collaborators/*/permission": ({ repo }, login) => {
    const name = repo.roles[login] ?? "read";
    const role = repo.customRoles[name] ?? name;
    const permissions = { admin: role === "admin", maintain: role === "admin" || role === "maintain" };
    return { role_name: name, permission: { maintain: "write", triage: "read" }[role] ?? role, user: { permissions } };
  },
};
