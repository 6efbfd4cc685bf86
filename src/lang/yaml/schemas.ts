import { countNewlines } from "../../model/index.js";

const IS_CRD = /^kind: ["']?CustomResourceDefinition\b/m;
const SCHEMA_KEY = " openAPIV3Schema:\n";
/** No real schema starts further right, and each indentation costs a pattern. */
const MAX_INDENT = 20;

interface CutSchema {
  /** The line of its key, in the document and in what is left of it. The text starts on the next one. */
  readonly line: number;
  readonly lineInRest: number;
  /** The lines that were cut, here and above. */
  readonly linesCut: number;
  readonly text: string;
}

/**
 * Schemas are nearly all of a CRD's bytes and are seldom read. This finds them by indentation alone
 * and cuts them out, so that they can be parsed when somebody asks.
 */
export function cutSchemas(document: string): { rest: string; schemas: CutSchema[] } {
  const schemas: CutSchema[] = [];
  let rest = "";
  let done = 0;
  let lineInRest = 0;
  let linesCut = 0;
  let key = document.indexOf(SCHEMA_KEY);
  if (key !== -1 && !IS_CRD.test(document)) key = -1;
  for (; key !== -1; key = document.indexOf(SCHEMA_KEY, Math.max(done, key + 1))) {
    const indent = document.slice(document.lastIndexOf("\n", key) + 1, key + 1);
    if (indent.length > MAX_INDENT || indent.trim() !== "") continue;

    const start = key + SCHEMA_KEY.length;
    const outdent = new RegExp(`\\n {0,${indent.length}}[^\\s#]`, "g");
    outdent.lastIndex = start - 1;
    const end = (outdent.exec(document)?.index ?? document.length - 1) + 1;
    const kept = document.slice(done, start);
    const text = document.slice(start, end);
    lineInRest += countNewlines(kept);
    const line = lineInRest + linesCut;
    linesCut += countNewlines(text);
    schemas.push({ line, lineInRest, linesCut, text });
    rest += kept;
    done = end;
  }
  return { rest: rest + document.slice(done), schemas };
}
