import type { Severity } from "./finding.js";

export const HOUSE_SUBJECTS = ["controller", "call", "object"] as const;

/** A convention of the user's own, as a config states it. docs/house-rules.md has the meaning. */
export interface HouseRule {
  /** Without the `house/` that findings put before it. */
  readonly id: string;
  readonly each: (typeof HOUSE_SUBJECTS)[number];
  /** Both are in CEL. */
  readonly when?: string;
  readonly require: string;
  readonly message: string;
  readonly severity: Severity;
  readonly url?: string;
  /** The file that states it, and the lines of the rule and of its expressions. It is no setting. */
  readonly source: { readonly path: string; readonly line: number; readonly when: number; readonly require: number };
}

/** What is wrong with a house rule itself, as only running it shows. */
export interface RuleRemark {
  readonly rule: string;
  readonly path: string;
  readonly line: number;
  /** Completes a sentence that starts with the rule's id. It may quote the repository. */
  readonly why: string;
}

/** The address, if it is safe to offer as a link. It then holds nothing that could end one in Markdown or HTML. */
export function webAddressOf(text: string | undefined): string | undefined {
  if (text === undefined || !/^https?:\/\/\S+$/i.test(text) || !URL.canParse(text)) return undefined;
  return new URL(text).href.replace(
    /["'()<>[\\\]^`{|}]/g,
    (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`,
  );
}
