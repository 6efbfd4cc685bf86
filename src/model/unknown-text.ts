/** Stands, inside any text, for a part that could not be evaluated. It is a private-use character. */
export const UNKNOWN = "\uE000";

/** Whether a text is final: it holds no `UNKNOWN`, and no variable or template action that is filled in at install time. */
export function isResolved(text: string): boolean {
  return !text.includes(UNKNOWN) && !/\$[{A-Za-z_]|\{\{/.test(text);
}

/** For people: each part that could not be evaluated shows as "…". */
export function readable(text: string): string {
  return text.replaceAll(UNKNOWN, "…");
}
