/** The result of one of the doctor's checks. A warning is what may be intended, or could not be checked. */
export type Diagnosis =
  | { readonly status: "ok"; readonly text: string }
  | { readonly status: "problem" | "warning"; readonly text: string; readonly cure: string };

export function ok(text: string): Diagnosis {
  return { status: "ok", text };
}

export function problem(text: string, cure: string): Diagnosis {
  return { status: "problem", text, cure };
}

export function warning(text: string, cure: string): Diagnosis {
  return { status: "warning", text, cure };
}

/** An error's message, without the link that Octokit appends. */
export function causeOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return error.message.replace(/ - https?:\S+$/, "") || ((error as NodeJS.ErrnoException).code ?? "no answer");
}
