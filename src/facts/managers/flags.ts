// Command-line flags. A test of one remembers its flag, so that a container's arguments can decide it later.
import {
  assign,
  ObjectValue,
  objectsIn,
  only,
  soleAtom,
  stringIn,
  unknown,
  type ExternalCall,
  type Run,
  type Truth,
  type Value,
} from "../../lang/go/interpret/index.js";
import { ALL_SCENARIOS, isResolved, type Provenance } from "../../model/index.js";
import { packagesOf } from "../controllers/go/index.js";

interface Flag {
  readonly name: string;
  readonly shorthand?: string;
  readonly isBoolean: boolean;
  /** As it would be written on the command line. Absent if it can't be resolved. */
  readonly fallback?: string;
}

/** That a flag has some value, or has not. */
export interface FlagTest {
  readonly flag: Flag;
  readonly value: string;
  readonly isEqual: boolean;
}

/** Stands for the starts whose arguments pass the test. */
interface FlagChoice extends Provenance {
  readonly test: FlagTest;
}

export function flagTestOf(provenance: Provenance | FlagChoice): FlagTest | undefined {
  return "test" in provenance ? provenance.test : undefined;
}

class FlagValue extends ObjectValue {
  constructor(readonly flag: Flag) {
    super();
  }
}

const DEFINITION = /^(Bool|String|Int)(Var)?(P)?$/;
const FLAG_PACKAGE = /^(flag|github\.com\/spf13\/(pflag|cobra))$/;

export class Flags {
  constructor(readonly run: Run) {}

  /** The results of a call, if it defines a flag. */
  call(call: ExternalCall): readonly Value[] | undefined {
    const [, type, isBound, hasShorthand] = DEFINITION.exec(call.name) ?? [];
    if (!type || !isFlagLibrary(call)) return undefined;
    const [name, ...rest] = call.args.slice(isBound ? 1 : 0);
    const fallback = soleAtom(rest[hasShorthand ? 1 : 0]);
    const text = stringIn(name);
    const flag = text && {
      name: text,
      shorthand: hasShorthand && stringIn(rest[0]),
      isBoolean: type === "Bool",
      fallback: typeof fallback === "object" || typeof fallback === "symbol" ? undefined : fallback?.toString(),
    };
    const value = flag ? this.#valueOf(flag, type) : unknown();
    if (!isBound) return [unknown({ isSet: true, pointee: { initial: value } })];
    this.#bind(call, value);
    return [];
  }

  /** `mode == "agent"` */
  equal(left: Value, right: Value): Truth | undefined {
    const variable = soleAtom(left.filter(({ atom }) => atom !== ""));
    const constant = soleAtom(right);
    const isConstant = typeof constant === "string" || typeof constant === "number";
    if (!(variable instanceof FlagValue) || !isConstant) return undefined;
    const where = (isEqual: boolean) => this.#where({ flag: variable.flag, value: String(constant), isEqual });
    return { yes: ALL_SCENARIOS, no: ALL_SCENARIOS, yesIf: where(true), noIf: where(false) };
  }

  #valueOf(flag: Flag, type: string): Value {
    if (type === "Int") return only(new FlagValue(flag));
    // An empty string often switches a feature off, also in code that runs later and knows nothing of flags.
    if (type === "String") {
      const where = (isEqual: boolean) => this.#where({ flag, value: "", isEqual });
      return [
        { atom: new FlagValue(flag), scenarios: ALL_SCENARIOS, isSet: true, provenance: where(false) },
        { atom: "", scenarios: ALL_SCENARIOS, provenance: where(true) },
      ];
    }
    return [true, false].map((atom) => {
      const provenance = this.#where({ flag, value: "true", isEqual: atom });
      return { atom, scenarios: ALL_SCENARIOS, provenance };
    });
  }

  /** The arguments are chosen before the first step, so that step stands for the join. */
  #where(test: FlagTest): Provenance[] {
    return this.run.steps.slice(0, 1).map((join): FlagChoice => ({ join, entries: [], test }));
  }

  #bind({ syntax, args: [pointer] }: ExternalCall, value: Value): void {
    const target = syntax?.args[0];
    if (target?.kind === "unary" && target.operator === "&") return assign(this.run, target.operand, value);
    for (const { origin } of objectsIn(pointer)) if (origin.pointee) this.run.write(origin.pointee, value);
  }
}

function isFlagLibrary({ id, name, receiver }: ExternalCall): boolean {
  const packages = receiver ? packagesOf(receiver, name) : [id?.slice(0, -name.length - 1) ?? ""];
  return packages.some((path) => FLAG_PACKAGE.test(path));
}

/** Whether a test holds for a container's arguments. Undefined if they leave it open. */
export function holdsFor({ flag, value, isEqual }: FlagTest, args: readonly string[]): boolean | undefined {
  const given = valueFor(flag, args);
  if (given === undefined || !isResolved(given) || given.includes("$(")) return undefined;
  const actual = flag.isBoolean ? String(/^(1|t|true)$/i.test(given)) : given;
  return (actual === value) === isEqual;
}

/** The last mention wins. An argument that is filled in later may be any flag. */
function valueFor({ name, shorthand, isBoolean, fallback }: Flag, args: readonly string[]): string | undefined {
  let value = fallback;
  args.forEach((arg, index) => {
    const [key = "", ...assigned] = arg.split("=");
    const isOurs = key.startsWith("-") && [name, shorthand].includes(key.replace(/^--?/, ""));
    if (!isResolved(key) || key.includes("$(")) value = undefined;
    else if (isOurs && assigned.length > 0) value = assigned.join("=");
    else if (isOurs) value = isBoolean ? "true" : args[index + 1];
  });
  return value;
}
