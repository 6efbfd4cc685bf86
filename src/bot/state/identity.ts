import type { Probot } from "probot";
import { parsedJson, type Post, type Repository } from "../../github/index.js";

/** The App's ids. Its name and its login change when it is renamed, on its old comments too. */
export interface AppIdentity {
  /** On its check runs. */
  readonly appId: number;
  /** On its comments, reviews and reactions. */
  readonly userId: number;
}

/** @param repository Any one: the App's own token can't look a user up. */
export async function readIdentity(probot: Probot, { api }: Repository): Promise<AppIdentity> {
  const app = parsedJson((await (await probot.auth()).rest.apps.getAuthenticated()).data);
  if (!app?.slug) throw new Error("GitHub did not say what the App is called");
  const user = parsedJson((await api.rest.users.getByUsername({ username: `${app.slug}[bot]` })).data);
  return { appId: app.id, userId: user.id };
}

export function ownPosts<Item extends Post>(self: AppIdentity, posts: readonly Item[]): Item[] {
  return posts.filter(({ authorId }) => authorId === self.userId);
}
