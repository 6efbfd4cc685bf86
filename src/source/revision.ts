import type { Revision } from "../model/index.js";
import { gitAnswer } from "./git.js";
import type { Repository } from "./repository.js";

/** Such as `git@example.com:acme/widgets.git`. */
const SCP_REMOTE = /^(?:[^/@]+@)?(?<host>[\w.-]+):\/?(?<path>[^/].*)$/;

export function revisionOf({ folder, prefix }: Repository): Revision {
  const commit = gitAnswer(folder, ["rev-parse", "--verify", "--quiet", "HEAD"]) ?? null;
  const remote = gitAnswer(folder, ["config", "--get", "remote.origin.url"]);
  const edits = commit && gitAnswer(folder, ["status", "--porcelain", "--ignore-submodules=all", "--", "."]);
  return { commit, url: remote && siteOf(remote), prefix: prefix || undefined, modified: edits ? true : undefined };
}

/** Where a remote can be seen in a browser. A user name or a token in it is left out. */
export function siteOf(remote: string): string | undefined {
  const scp = remote.includes("://") ? undefined : SCP_REMOTE.exec(remote)?.groups;
  const address = scp ? `ssh://${scp.host}/${scp.path}` : remote;
  if (!/^(https?|ssh|git):\/\//i.test(address) || !URL.canParse(address)) return undefined;
  const { protocol, origin, hostname, pathname } = new URL(address);
  return (protocol.startsWith("http") ? origin : `https://${hostname}`) + pathname.replace(/(\.git)?\/?$/, "");
}
