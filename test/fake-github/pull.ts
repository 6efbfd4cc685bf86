import { followLine, type Changes } from "./git.js";
import { user, type FakeRepo } from "./repo.js";

export interface PullOptions {
  readonly author?: string;
  readonly title?: string;
  readonly base?: string;
  readonly draft?: boolean;
  readonly isFromFork?: boolean;
  /** The commit that it branches from. With no changes, that is its head. */
  readonly from?: string;
}

/** A pull request, and what people do to it. Each change announces the webhook that GitHub would send. */
export class FakePull {
  readonly author: string;
  readonly isFromFork: boolean;
  title: string;
  body = "";
  base: string;
  /** As on GitHub, this does not follow the base branch. */
  readonly baseSha: string;
  draft: boolean;
  head: string;
  state = "open";
  updatedAt: string;
  labels: string[] = [];
  comments = [];
  reviews = [];
  reviewComments = [];

  constructor(
    readonly repo: FakeRepo,
    readonly number: number,
    changes: Changes,
    {
      author = "contributor",
      title = "Improve widgets",
      base = "main",
      draft = false,
      isFromFork = false,
      from,
    }: PullOptions,
  ) {
    Object.assign(this, {
      author,
      title,
      base,
      draft,
      isFromFork,
      baseSha: repo.tip(base),
      updatedAt: repo.github.now(),
    });
    const start = from ?? this.baseSha;
    this.head = Object.keys(changes).length > 0 ? repo.git.commit([start], changes) : start;
  }

  /** The newest run of a check on the head. */
  check(name = "ctrlvet") {
    return this.repo.runsOn(this.head, name).at(-1);
  }

  files(head = this.head) {
    const { git } = this.repo;
    return git.diff(git.mergeBase(this.state === "open" ? this.repo.tip(this.base) : this.baseSha, head), head);
  }

  push(changes: Changes): void {
    this.forcePush(this.repo.git.commit([this.head], changes));
  }

  /** Puts the same change on the base's tip. GitHub then shows the approving reviews as made on the new head. */
  rebase(): void {
    const { git } = this.repo;
    const changes = Object.fromEntries(this.files().map(({ filename }) => [filename, git.read(this.head, filename)]));
    this.forcePush(git.commit([this.repo.tip(this.base)], changes));
    for (const review of this.reviews) if (review.state === "APPROVED") review.commit_id = this.head;
  }

  /** Review comments follow their line, or become outdated. */
  forcePush(sha: string): void {
    const before = this.head;
    const text = (commit: string, path: string) => this.repo.git.read(commit, path)?.toString() ?? "";
    for (const comment of this.reviewComments)
      comment.line &&= followLine(text(before, comment.path), text(sha, comment.path), comment.line) ?? null;
    this.head = sha;
    this.announce("synchronize", { before, after: sha });
  }

  edit(fields: { base?: string; title?: string; body?: string }): void {
    Object.assign(this, fields);
    this.announce("edited");
  }

  setDraft(draft: boolean): void {
    this.draft = draft;
    this.announce(draft ? "converted_to_draft" : "ready_for_review");
  }

  setState(state: "open" | "closed"): void {
    this.state = state;
    this.announce(state === "open" ? "reopened" : "closed");
  }

  merge(): void {
    this.repo.git.refs.set(`heads/${this.base}`, this.repo.git.merge(this.repo.tip(this.base), this.head));
    this.setState("closed");
  }

  setLabel(login: string, name: string, isPresent = true): void {
    if (this.labels.includes(name) === isPresent) return;
    this.labels = isPresent ? [...this.labels, name] : this.labels.filter((label) => label !== name);
    this.announce(isPresent ? "labeled" : "unlabeled", { label: { name } }, login);
  }

  comment(login: string, body: string) {
    const comment = { ...this.writing(login, body), reactors: [] };
    this.comments.push(comment);
    this.#announceComment("created", login, comment);
    return comment;
  }

  editComment(login: string, comment, body: string): void {
    const changes = { body: { from: comment.body } };
    const now = this.repo.github.now();
    Object.assign(comment, { body, updated_at: now, editedAt: now });
    this.#announceComment("edited", login, comment, { changes });
  }

  deleteComment(login: string, comment): void {
    this.comments = this.comments.filter((other) => other !== comment);
    this.#announceComment("deleted", login, comment);
  }

  review(login: string, { body = "", state = "COMMENTED", commit = this.head, comments = [] }) {
    const review = { ...this.writing(login, body), state, commit_id: commit, submitted_at: this.repo.github.now() };
    this.reviews.push(review);
    const origin = { original_commit_id: commit, pull_request_review_id: review.id };
    for (const { body, ...place } of comments) {
      const line = commit === this.head ? place.line : null;
      this.reviewComments.push({ ...this.writing(login, body), ...place, line, original_line: place.line, ...origin });
    }
    this.announce("submitted", { review }, login, "pull_request_review");
    return review;
  }

  /** Adds it to the merge queue, and gives the commit that needs checks. Its branch's name doesn't give its base. */
  enqueue(onto = this.repo.tip(this.base)): string {
    const ref = `heads/gh-readonly-queue/${this.base}/pr-${this.number}-${this.head}`;
    const sha = this.repo.git.merge(onto, this.head);
    this.repo.git.refs.set(ref, sha);
    const merge_group = { head_sha: sha, head_ref: `refs/${ref}`, base_sha: onto, base_ref: `refs/heads/${this.base}` };
    this.repo.announce("merge_group", "maintainer", { action: "checks_requested", merge_group });
    return sha;
  }

  writing(login: string, body: string) {
    const id = this.repo.github.nextId();
    const now = this.repo.github.now();
    return { id, node_id: `node-${id}`, user: user(login), body, created_at: now, updated_at: now };
  }

  announce(action: string, fields = {}, sender = this.author, event = "pull_request"): void {
    this.updatedAt = this.repo.github.now();
    this.repo.announce(event, sender, { action, number: this.number, pull_request: this.json(), ...fields });
  }

  json() {
    const { number, state, draft, title, body } = this;
    return {
      ...{ number, state, draft, title, body },
      user: user(this.author),
      labels: this.labels.map((name) => ({ name })),
      head: { sha: this.head },
      base: { ref: this.base, sha: this.baseSha, repo: this.repo.json() },
      updated_at: this.updatedAt,
    };
  }

  #announceComment(action: string, sender: string, comment, fields = {}): void {
    this.updatedAt = this.repo.github.now();
    const issue = { number: this.number, pull_request: {} };
    this.repo.announce("issue_comment", sender, { action, issue, comment, ...fields });
  }
}
