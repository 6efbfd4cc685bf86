import type { Render } from "./render.js";
import type { Branch } from "./template/syntax.js";
import { Dict, isList, textOf, type Value } from "./value.js";

const MAX_SEARCHED_COLLECTIONS = 200;
const INCLUDED = /\b(?:include|template)\s+"([^"\n]+)"/g;
const VALUE_PATH = /\.Values((?:\.\w+)+)/g;

/** Tells which parts of a chart can write some text: themselves, through a helper, or from the values. */
export class TextSources {
  readonly #defines = new Set<string>();
  /** Such as `.service.annotations`. */
  readonly #valuePaths = new Set<string>();
  readonly #branches = new Map<Branch, boolean>();
  readonly #indexed = new Set<string>();

  constructor(readonly pattern: RegExp) {}

  /** Indexes the helpers and values of a render's charts, if any of them is new. */
  index({ instances, defines }: Render): this {
    const fresh = instances.filter(({ chart }) => !this.#indexed.has(chart.folder));
    if (fresh.length === 0) return this;
    for (const { chart, values } of fresh) {
      this.#indexed.add(chart.folder);
      this.#indexValue(values, "", new Set());
    }

    const includers = new Map<string, string[]>();
    for (const [name, { source }] of defines) {
      if (this.#writes(source)) this.#defines.add(name);
      for (const included of captures(source, INCLUDED)) {
        if (!includers.get(included)?.push(name)) includers.set(included, [name]);
      }
    }
    // A set visits what is added on the way.
    for (const name of this.#defines) for (const includer of includers.get(name) ?? []) this.#defines.add(includer);
    return this;
  }

  mayWrite(branch: Branch): boolean {
    let found = this.#branches.get(branch);
    if (found === undefined) {
      found = this.#writes(branch.source) || captures(branch.source, INCLUDED).some((name) => this.#defines.has(name));
      this.#branches.set(branch, found);
    }
    return found;
  }

  /** Whether printing a value would write the text. */
  isIn(value: Value, seen = new Set<Value>()): boolean {
    if (!(value instanceof Dict) && !isList(value)) return this.pattern.test(textOf(value) ?? "");
    if (seen.has(value) || seen.size > MAX_SEARCHED_COLLECTIONS) return false;
    seen.add(value);
    return [...value.entries()].some(([key, item]) => this.pattern.test(String(key)) || this.isIn(item, seen));
  }

  #writes(source: string): boolean {
    return this.pattern.test(source) || captures(source, VALUE_PATH).some((path) => this.#valuePaths.has(path));
  }

  /** @param seen Templates can make values hold themselves. */
  #indexValue(value: Value, path: string, seen: Set<Value>): boolean {
    if (!(value instanceof Dict) && !isList(value)) return this.pattern.test(textOf(value) ?? "");
    if (seen.has(value) || path.length > 1000) return false;
    seen.add(value);
    let found = false;
    for (const [key, item] of value.entries()) {
      if (!this.#indexValue(item, `${path}.${key}`, seen) && !this.pattern.test(String(key))) continue;
      this.#valuePaths.add(`${path}.${key}`);
      found = true;
    }
    return found;
  }
}

function captures(source: string, pattern: RegExp): string[] {
  return Array.from(source.matchAll(pattern), (match) => match[1] ?? "");
}
