import { webAddressOf, type Revision } from "../../../model/index.js";

export interface Place {
  readonly path: string;
  readonly line?: number;
}

export function describePlace({ path, line }: Place): string {
  return line === undefined ? path : `${path}:${line}`;
}

/** Such as `1a2b3c4`, with a `+` if the folder differs from it. */
export function shortCommit({ commit, modified }: Revision): string {
  return commit === null ? "" : commit.slice(0, 7) + (modified ? "+" : "");
}

export function addressOfCommit({ url, commit, prefix = "" }: Revision): string | undefined {
  return url && commit ? webAddressOf(`${url}/tree/${encodePath(`${commit}/${prefix}`)}`) : undefined;
}

export function addressOfLine({ url, commit, prefix = "" }: Revision, { path, line }: Place): string | undefined {
  const anchor = line === undefined ? "" : `#L${line}`;
  return url && commit ? webAddressOf(`${url}/blob/${encodePath(`${commit}/${prefix}${path}`)}${anchor}`) : undefined;
}

function encodePath(path: string): string {
  // `encodeURIComponent` throws on half a surrogate pair, which a round trip through UTF-8 replaces.
  return encodeURIComponent(Buffer.from(path).toString()).replaceAll("%2F", "/").replace(/\/$/, "");
}
