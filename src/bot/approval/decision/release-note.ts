import { parseBody } from "../../markdown/body.js";

export type ReleaseNote = "missing" | "none" | "given" | "action-required";

const NO_NOTE = /^\W*(none|no)\W*$/i;

/** What the `release-note` blocks of a description say, by Prow's rules. */
export function releaseNoteIn(description: string): ReleaseNote {
  const blocks = parseBody(description).codeBlocks.filter(({ language }) => language === "release-note");
  const texts = blocks.map(({ text }) => text.trim()).filter((text) => text !== "");
  if (texts.length === 0) return "missing";
  if (texts.every((text) => NO_NOTE.test(text))) return "none";
  return texts.some((text) => /action required/i.test(text)) ? "action-required" : "given";
}
