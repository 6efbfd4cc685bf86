import type { ExpiringSets } from "../sets/expiring-sets.js";

/** After this long, a read that still disagrees is believed: the webhook that would explain it may be lost. */
const ANNOUNCED_FOR_MS = 120_000;

/** What a webhook, or the answer to a write, said has happened. Reads can lag it by seconds. */
export type Announcement =
  | {
      readonly kind: "pull";
      readonly updatedAt: string;
      readonly headSha: string;
      readonly baseRef: string;
      readonly isOpen: boolean;
      readonly isDraft: boolean;
    }
  | { readonly kind: "comment" | "line"; readonly id: number; readonly updatedAt: string; readonly isDeleted: boolean }
  | { readonly kind: "review"; readonly id: number; readonly isDismissed: boolean }
  | { readonly kind: "check-run"; readonly sha: string; readonly id: number }
  | { readonly kind: "push"; readonly before: string; readonly after: string };

export type Announced = Announcement & { readonly ageMs: number };

/** @param subject A `pullKey` or a `branchKey`. */
export function announce(sets: ExpiringSets, subject: string, announcement: Announcement): Promise<void> {
  return sets.add(setKey(subject), JSON.stringify(announcement), ANNOUNCED_FOR_MS);
}

/** In the order of their arrival. */
export async function announcedOf(sets: ExpiringSets, subject: string): Promise<Announced[]> {
  return (await sets.entries(setKey(subject))).map(({ member, remainingMs }) => ({
    ...(JSON.parse(member) as Announcement),
    ageMs: ANNOUNCED_FOR_MS - remainingMs,
  }));
}

export function branchKey(repositoryId: number, branch: string): string {
  return `${repositoryId}/heads/${branch}`;
}

function setKey(subject: string): string {
  return `announced/v1/${subject}`;
}
