import { parse, type ParsedScript } from "unbash";
import { PastLimit } from "../../model/index.js";

const MAX_SCRIPT_LENGTH = 1024 * 1024;
const MAX_OPEN_BRACKETS = 1000;

export function parseScript(text: string): ParsedScript {
  if (text.length > MAX_SCRIPT_LENGTH) throw new PastLimit("holds a shell script larger than the limit of 1 MB");
  // The parser backtracks over brackets that never close, and has no deadline of its own.
  if (deepestOpening(text) > MAX_OPEN_BRACKETS)
    throw new PastLimit(`opens more than the limit of ${MAX_OPEN_BRACKETS} brackets at once`);
  // A Bats test is a brace group once its title is blanked.
  return parse(text.replace(/^@test .*(?=\{$)/gm, (title) => " ".repeat(title.length)));
}

function deepestOpening(text: string): number {
  let open = 0;
  let deepest = 0;
  for (const [bracket] of text.matchAll(/[(){}[\]]/g)) {
    open = "({[".includes(bracket) ? open + 1 : Math.max(0, open - 1);
    deepest = Math.max(deepest, open);
  }
  return deepest;
}
