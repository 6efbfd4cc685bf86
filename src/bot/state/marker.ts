import { z } from "zod";
import { SEVERITIES } from "../../model/index.js";

/** State that the bot hides in what it posts, since GitHub is its only database. */
interface Marker<Data> {
  write(data: Data): string;
  /** Reads only the start of a text: further on, a marker could be quoted from the repository. */
  read(text: string): Data | undefined;
  /** Reads the first marker of one of our comments. We start each with one, but a writer can add a note above it. */
  find(body: string): Data | undefined;
}

const MARKER_START = "<!-- ctrlvet:";

/** Later releases read what this one wrote: add optional fields freely, but raise the version to change one. */
export function defineMarker<Data>(kind: string, schema: z.ZodType<Data>): Marker<Data> {
  const opening = `${MARKER_START}v1 ${kind} `;
  function read(text: string): Data | undefined {
    if (!text.startsWith(opening)) return undefined;
    const encoded = text.slice(opening.length, text.indexOf(" -->"));
    try {
      return schema.parse(JSON.parse(Buffer.from(encoded, "base64").toString()));
    } catch {
      // A writer can edit our comments.
      return undefined;
    }
  }
  return {
    // Parsing puts the keys in one order, so equal data gives equal text.
    write: (data) => `${opening}${Buffer.from(JSON.stringify(schema.parse(data))).toString("base64")} -->`,
    read,
    find: (body) => read(splitAtMarker(body).text),
  };
}

/** Separates what we wrote from a note that someone put above it. */
export function splitAtMarker(body: string): { note: string; text: string } {
  const start = Math.max(0, body.indexOf(MARKER_START));
  return { note: body.slice(0, start), text: body.slice(start) };
}

const override = z.object({ by: z.string(), reason: z.string() });
export type Override = z.infer<typeof override>;

const headRecord = z.object({
  pull: z.number(),
  baseRef: z.string(),
  /** The last comment that existed when this head and base were first seen. Comments carry no commit, but ids rise. */
  since: z.number(),
  /** The last comment whose command was carried out. */
  handled: z.number(),
  /** False if the review could not run. */
  reviewed: z.boolean(),
  override: override.optional(),
  /** Who had overridden an earlier head or base. */
  formerOverrideBy: z.string().optional(),
  /** The time of the last edit that made a comment a command. Such a comment's id says nothing of when that was. */
  handledEditAt: z.string().optional(),
  /** The labels that GitHub did not let the App set. */
  refusedLabels: z.array(z.string()).optional(),
});
/** What a check run remembers of one pull request on one head. */
export type HeadRecord = z.infer<typeof headRecord>;
export const recordMarker = defineMarker("record", headRecord);

const findingTag = z.object({
  rule: z.string(),
  severity: z.enum(SEVERITIES),
  identity: z.string(),
  fingerprint: z.string(),
  path: z.string(),
  isClosed: z.boolean(),
  /** A digest of the suggested fix, or of there being none. */
  offer: z.string().optional(),
  /** How many findings with this identity the base had then, if any. */
  inBase: z.number().optional(),
});
/** Which finding a review comment, or a section of a review's body, is about. */
export type FindingTag = z.infer<typeof findingTag>;
export const findingMarker = defineMarker("finding", findingTag);

/** On a further suggestion of a finding's fix. `offer` is the digest of that fix. */
export const fixPartMarker = defineMarker(
  "fix-part",
  z.object({ identity: z.string(), offer: z.string(), isOutdated: z.boolean() }),
);

const reviewTag = z.object({
  fingerprints: z.array(z.string()),
  /** Of the same findings, in the same order. Unlike a fingerprint, an identity survives a file's rename. */
  identities: z.array(z.string()).optional(),
});
/** A review lists what it said, so that a comment that someone deletes is not posted again. */
export const reviewMarker = defineMarker("review", reviewTag);

/** On the reply to a refused command. */
export const refusalMarker = defineMarker("refusal", z.object({ comment: z.number() }));

/** Cuts a body into sections that each start with a marker. Joined, they give the body back. */
export function sectionsOf(body: string): string[] {
  return body.split(/(?<=\n)(?=<!-- ctrlvet:)/);
}
