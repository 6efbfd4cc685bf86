import { MANIFEST } from "./manifest.js";
import { Git, type Changes } from "./git.js";
import type { FakeGitHub } from "./github.js";
import { FakePull, type PullOptions } from "./pull.js";

/** A private repository. It starts an installation that has the same id, unless it is made as a sibling. */
export class FakeRepo {
  readonly id: number;
  /** The repositories that share its installation. The first one's id is the installation's. */
  installation: FakeRepo[] = [this];
  readonly git = new Git();
  readonly pulls: FakePull[] = [];
  readonly formerNames: string[] = [];
  readonly checkRuns = [];
  readonly workflowRuns = [];
  /** The App's, as "issues/comments/ID CONTENT" and the like. */
  readonly reactions = new Set<string>();
  readonly labels: { name: string; color?: string; description?: string }[] = [];
  /** What the installation has granted. */
  readonly permissions = { ...MANIFEST.default_permissions };
  events: string[] = MANIFEST.default_events;
  suspendedAt: string | null = null;
  readonly writeTimes: number[] = [];
  /** The checks that main's protection and its rulesets require. */
  readonly required = { protection: [], rulesets: [] };
  mayRunActions = true;
  /** The role that each custom role is built on. */
  readonly customRoles = {};
  /** Anyone else is an outsider. */
  readonly roles = { maintainer: "maintain", admin: "admin", writer: "write", triager: "triage" };
  /** What a list of repositories says of it. */
  readonly listing = { default_branch: "main", archived: false, fork: false };
  /** Raising it revokes the installation's token. */
  tokenSerial = 0;
  /** GitHub truncates a recursive tree that has more entries. */
  maxTreeEntries = 100_000;

  constructor(
    readonly github: FakeGitHub,
    public fullName: string,
    files: Changes,
  ) {
    this.id = github.nextId();
    this.git.refs.set("heads/main", this.git.commit([], files));
  }

  /** Another repository of the same owner and installation. */
  createSibling(name: string, files: Changes): FakeRepo {
    const sibling = new FakeRepo(this.github, this.fullName.replace(/\/.*/, `/${name}`), files);
    sibling.installation = this.installation;
    this.installation.push(sibling);
    return sibling;
  }

  tip(branch = "main"): string {
    return this.git.refs.get(`heads/${branch}`);
  }

  /** Commits to a branch, which starts from main if it is new. */
  push(changes: Changes, branch = "main"): void {
    const before = this.tip(branch) ?? "0".repeat(40);
    const after = this.git.commit([this.tip(branch) ?? this.tip()], changes);
    this.git.refs.set(`heads/${branch}`, after);
    const commits = [{ added: [], removed: [], modified: Object.keys(changes) }];
    this.announce("push", "maintainer", { ref: `refs/heads/${branch}`, before, after, commits });
  }

  open(changes: Changes, options: PullOptions = {}): FakePull {
    const pull = new FakePull(this, this.pulls.length + 1, changes, options);
    this.pulls.push(pull);
    pull.announce("opened");
    return pull;
  }

  /** An owner accepts a permission that the App asks for. */
  grant(permission: string, level: string): void {
    this.permissions[permission] = level;
    const installation = { id: this.id };
    this.github.announce("installation", {
      action: "new_permissions_accepted",
      installation,
      repositories: [this.json()],
    });
  }

  /** GitHub redirects requests for the former name. */
  rename(fullName: string): void {
    this.formerNames.push(this.fullName);
    this.fullName = fullName;
  }

  /** Oldest first. */
  runsOn(sha: string, name = "ctrlvet") {
    return this.checkRuns.filter((run) => run.head_sha === sha && run.name === name);
  }

  /** Presses "Re-run" on a commit's check, or on its whole suite. Neither event names a pull request. */
  rerun(sha: string, event: "check_run" | "check_suite" = "check_run"): void {
    this.announce(event, "maintainer", { action: "rerequested", [event]: { head_sha: sha, pull_requests: [] } });
  }

  announce(event: string, sender: string, fields: object): void {
    const origin = { repository: this.json(), installation: { id: this.installation[0].id }, sender: user(sender) };
    this.github.announce(event, { ...origin, ...fields });
  }

  json() {
    const [owner, name] = this.fullName.split("/");
    return {
      id: this.id,
      name,
      full_name: this.fullName,
      owner: { login: owner },
      ...this.listing,
      html_url: `${this.github.url}/${this.fullName}`,
      open_issues_count: this.pulls.filter(({ state }) => state === "open").length,
    };
  }
}

const userIds = new Map<string, number>();

export function user(login: string) {
  if (!userIds.has(login)) userIds.set(login, userIds.size + 1);
  return { id: userIds.get(login), login, type: login.endsWith("[bot]") ? "Bot" : "User" };
}
