import { found, page, Reply, type Routes } from "./wire.js";

const BINARY = { "content-type": "application/octet-stream" };

/** Reading code. */
export const codeRoutes: Routes = {
  "GET /(?:orgs|users)/([^/]+)/repos": (request, owner) => {
    const owned = request.repo.installation.filter(({ fullName }) => fullName.startsWith(`${owner}/`));
    return owned.length === 0
      ? undefined
      : page(
          request,
          owned.map((repo) => repo.json()),
        );
  },

  "GET ~/git/ref/*": ({ repo }, ref) =>
    repo.git.refs.size === 0
      ? new Reply(409, "Git Repository is empty.")
      : { ref: `refs/${ref}`, object: { sha: found(repo.git.refs.get(ref)) } },

  "GET ~/git/matching-refs/*": ({ repo }, prefix) =>
    [...repo.git.refs]
      .filter(([ref]) => ref.startsWith(prefix))
      .map(([ref, sha]) => ({ ref: `refs/${ref}`, object: { sha } })),

  "GET ~/git/trees/*": ({ repo, query }, sha) => {
    const entries = repo.git.tree(sha, query.has("recursive"));
    return { sha, tree: entries.slice(0, repo.maxTreeEntries), truncated: entries.length > repo.maxTreeEntries };
  },

  "GET ~/git/blobs/*": ({ repo, headers }, sha) => {
    const bytes = found(repo.git.blobs.get(sha));
    return headers.accept.includes("raw") ? new Reply(200, bytes, BINARY) : { sha, content: bytes.toString("base64") };
  },

  "GET ~/contents/*": ({ repo }, path) => {
    const { sha } = found(repo.git.tree(repo.tip(), true).find((entry) => entry.path === path));
    const bytes = repo.git.blobs.get(sha);
    return bytes
      ? { type: "file", sha, size: bytes.length, encoding: "base64", content: bytes.toString("base64") }
      : [];
  },

  "GET ~/tarball/*": ({ github, repo }, sha) =>
    new Reply(302, undefined, { location: `${github.url}/archives/${sha}?token=${github.tokenFor(repo)}` }),

  "GET /archives/*": ({ repo }, sha) => new Reply(200, repo.git.archive(sha), BINARY),

  "GET ~/compare/*\\.\\.\\.*": ({ repo: { git } }, base, head) => {
    const sha = git.mergeBase(base, head);
    if (!sha) return new Reply(404, `No common ancestor between ${base} and ${head}.`);
    return { merge_base_commit: { sha }, files: git.diff(sha, head).slice(0, 300) };
  },

  "GET ~/commits": (request) => {
    const { git } = request.repo;
    const history = git.history(request.query.get("sha"));
    const commits = [...git.commits.values()].filter(({ sha }) => history.has(sha)).reverse();
    return page(
      request,
      commits.map(({ sha, parents }) => ({ sha, parents: parents.map((sha) => ({ sha })) })),
    );
  },

  "GET ~/pulls/#/files": (request, number) =>
    page(
      request,
      found(request.repo.pulls[Number(number) - 1])
        .files()
        .slice(0, 3000),
    ),
};
