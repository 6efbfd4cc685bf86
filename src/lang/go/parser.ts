// What parsing one declaration keeps track of: its place among the tokens, its depth and the names in scope.
import { PastLimit } from "../../model/index.js";
import type { Expression, Local, Name, Source } from "./ast.js";
import { GoSyntaxError, type Token } from "./tokens.js";

/** It keeps this parser, and whatever walks its trees, within the JavaScript stack. */
const MAX_DEPTH = 400;

const END: Token = { kind: "end", text: "", line: 0, endLine: 0 };

interface OpenLocal extends Local {
  readonly sources: Source[];
}

interface Binding {
  readonly local: OpenLocal;
  /** How many scopes were open when it was declared. */
  readonly scope: number;
  readonly hidden: Binding | undefined;
}

export class Parser {
  /** The next token. */
  token: Token;
  /** In the header of `if`, `for` or `switch`, where `name {` opens the block and no literal. */
  isInHeader = false;
  #position = 0;
  #depth = 0;
  #deepest = 0;
  readonly #bindings = new Map<string, Binding | undefined>();
  /** The names that the open scopes declare, and where in that list each scope starts. */
  readonly #declared: string[] = [];
  readonly #scopeStarts: number[] = [];

  constructor(readonly tokens: readonly Token[]) {
    this.token = tokens[0] ?? END;
  }

  /** The line on which the latest token ended. */
  get endLine(): number {
    return this.peek(-1).endLine;
  }

  peek(distance: number): Token {
    return this.tokens[this.#position + distance] ?? END;
  }

  isAt(kind: string): boolean {
    return this.token.kind === kind;
  }

  take(): Token {
    const { token } = this;
    if (token.kind === "end") throw new GoSyntaxError();
    this.token = this.tokens[++this.#position] ?? END;
    return token;
  }

  accept(kind: string): boolean {
    if (this.token.kind !== kind) return false;
    this.take();
    return true;
  }

  expect(kind: string): Token {
    if (this.token.kind !== kind) throw new GoSyntaxError();
    return this.take();
  }

  /** The items up to and with a closing bracket. The last needs no separator. */
  list<T>(separator: string, closer: string, parseItem: (parser: Parser) => T): T[] {
    const { isInHeader } = this;
    this.isInHeader = false;
    const items: T[] = [];
    while (this.token.kind !== closer) {
      items.push(parseItem(this));
      if (!this.accept(separator)) break;
    }
    this.expect(closer);
    this.isInHeader = isInHeader;
    // A list that has grown keeps room for more, and most of these are short.
    return items.slice();
  }

  /** Goes one level into the tree. Hand its result to `ascend`. */
  descend(): number {
    const outer = this.#deepest;
    this.#deepest = this.#depth++;
    this.wrap();
    return outer;
  }

  /** Counts a node that goes around all that this level has parsed, as each link of `a.b().c + d` does. */
  wrap(): void {
    if (++this.#deepest > MAX_DEPTH) throw new PastLimit(`is nested deeper than the limit of ${MAX_DEPTH}`);
  }

  ascend(outer: number): void {
    this.#depth--;
    if (outer > this.#deepest) this.#deepest = outer;
  }

  openScope(): void {
    this.#scopeStarts.push(this.#declared.length);
  }

  closeScope(): void {
    for (const name of this.#declared.splice(this.#scopeStarts.pop() ?? 0)) {
      this.#bindings.set(name, this.#bindings.get(name)?.hidden);
    }
  }

  /** `:=` keeps a name that its own scope already has. */
  declare(name: string, line: number, type?: Expression, isParameter = false): Local {
    const scope = this.#scopeStarts.length;
    const hidden = this.#bindings.get(name);
    if (hidden?.scope === scope) return hidden.local;
    const sources: Source[] = [];
    const local = { name, line, type, isParameter, sources };
    if (name === "_") return local;
    this.#bindings.set(name, { local, scope, hidden });
    this.#declared.push(name);
    return local;
  }

  /** A use of a name, tied to the local that it means here. */
  nameFor({ text, line }: Token): Name {
    return { kind: "name", line, name: text, local: this.#bindings.get(text)?.local };
  }

  /** Records that a name in scope is given a value. */
  give(name: string, source: Source): void {
    this.#bindings.get(name)?.local.sources.push(source);
  }
}
