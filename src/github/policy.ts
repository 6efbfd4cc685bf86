import { POLICY_PATH, POLICY_REPOSITORY, SourceFile } from "../model/index.js";
import { BrokenAnswer, isRateLimit, parsedJson, statusOf, type Api, type Repository } from "./api.js";

export function holdsPolicy({ repo }: Repository["name"]): boolean {
  return repo.toLowerCase() === POLICY_REPOSITORY;
}

/**
 * An owner's policy, from the default branch of its `.github` repository, in one request. The file's `version`
 * changes only with its content. Only a 404 means that there is none: any other failure is thrown, to be retried.
 */
export async function readPolicyFile(api: Api, owner: string): Promise<SourceFile | undefined> {
  const name = `${owner}/${POLICY_REPOSITORY}/${POLICY_PATH}`;
  try {
    const file = parsedJson(
      (await api.rest.repos.getContent({ owner, repo: POLICY_REPOSITORY, path: POLICY_PATH })).data,
    );
    if (Array.isArray(file) || file.type !== "file") return SourceFile.unreadable(name, "is not a regular file");
    // GitHub leaves out the content of a file above 1 MB.
    if (file.encoding === "none") return SourceFile.unreadable(name, "is too large to be a policy");
    const bytes = Buffer.from(file.content, "base64");
    if (bytes.length !== file.size) throw new BrokenAnswer("GitHub's answer was cut short");
    return new SourceFile(name, () => bytes, file.sha);
  } catch (error) {
    if (statusOf(error) === 404) return undefined;
    if (isRateLimit(error) || !(error instanceof Error)) throw error;
    throw new UnreadablePolicy(`the policy ${name} could not be read: ${error.message}`, { cause: error });
  }
}

/** There may be a policy, so nothing can be judged until a later attempt has read it. */
export class UnreadablePolicy extends Error {}
