import type { ExpiringSets } from "../sets/expiring-sets.js";

/** As long as a command is answered at all. */
const REMEMBERED_FOR_MS = 14 * 24 * 60 * 60 * 1000;

/** A refused command gets no reaction, so once our reply is deleted, nothing on GitHub shows that it was answered. */
export function rememberReply(sets: ExpiringSets, pullKey: string, marker: string): Promise<void> {
  return sets.add(`replies/${pullKey}`, marker, REMEMBERED_FOR_MS);
}

/** The markers of our replies that are not among these bodies. */
export async function unlistedReplies(
  sets: ExpiringSets,
  pullKey: string,
  bodies: readonly string[],
): Promise<string[]> {
  const markers = (await sets.entries(`replies/${pullKey}`)).map(({ member }) => member);
  return markers.filter((marker) => !bodies.some((body) => body.includes(marker)));
}
