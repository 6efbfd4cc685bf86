// What a condition says of pause: which signals it reads, and which way each one turns it.
import {
  calleeText,
  isFromRuntime,
  isOpaque,
  type Member,
  nameOf,
  type Operation,
  originOf,
  type Result,
  spellings,
  stringOf,
  truthOf,
  ts,
  type Value,
} from "../../../lang/typescript/index.js";
import {
  isNamedLikePause,
  PAUSED_ANNOTATION,
  type PauseSignal,
  type Settings,
  signalOfAnnotation,
} from "../../../model/index.js";
import { LIBRARIES } from "../../typescript/libraries.js";
import { PAUSE_SIGNALS } from "../scenarios.js";
import type { Objects } from "./objects.js";

/** A pause signal; that the object is `deleting`; that the event is its `removal`; or why we can't tell. */
export type Assumption = PauseSignal | "deleting" | "removal" | `doubt: ${string}`;

/** Whether a value is `truthy` or `falsy` when the assumption applies. It can be both, in different circumstances. */
export interface Implication {
  readonly assumption: Assumption;
  readonly makes: "truthy" | "falsy";
}

const NONE: readonly Implication[] = [];
const DELETED = /^deleted?$/i;
/** lodash's `isEqual` and the like, which look for no field in particular. */
const COMPARISON = /(^|\.)(is|deep)?(equals?)$/i;

export class Signals {
  readonly #known = new Map<Value, readonly Implication[]>();

  constructor(
    private readonly objects: Objects,
    private readonly settings: Settings["pause"],
  ) {}

  /** Works from the parts up, since a long handler's conditions nest deeper than the stack allows. */
  of(value: Value): readonly Implication[] {
    const known = this.#known.get(value);
    if (known) return known;
    const pending = [{ value, isOpen: false }];
    for (let next = pending.pop(); next; next = pending.pop()) {
      if (next.isOpen) {
        this.#known.set(next.value, distinct([...this.#compute(next.value), ...this.#ofInfluences(next.value)]));
      } else if (!this.#known.has(next.value)) {
        // What was stored in a Map may come from that Map.
        this.#known.set(next.value, NONE);
        pending.push({ value: next.value, isOpen: true });
        for (const part of partsOf(next.value)) pending.push({ value: part, isOpen: false });
      }
    }
    return this.#known.get(value) ?? NONE;
  }

  #ofInfluences(value: Value): readonly Implication[] {
    const influences = isOpaque(value) ? value.influences : undefined;
    if (!influences?.some((each) => this.of(each).some(isPause))) return NONE;
    return raises(`doubt: it tests ${nameOf(value) ?? "a value"}, which may depend on pause`);
  }

  #compute(value: Value): readonly Implication[] {
    switch (value.type) {
      case "member": {
        const assumption = this.#assumptionOf(value);
        return assumption ? raises(assumption) : this.of(value.of);
      }
      case "operation":
        return this.#ofOperation(value);
      case "result":
        return this.#ofResult(value);
      case "struct":
        return value.rest ? this.#ofInfluences(value.rest) : NONE;
      case "text":
        return value.parts.flatMap((part) => this.of(part));
      case "choice": {
        const then = value.then === value.test || truthOf(value.then);
        const otherwise = truthOf(value.otherwise);
        const test = this.of(value.test);
        let turned = either(test);
        if (then === otherwise && then !== undefined) turned = [];
        else if (then === true || otherwise === false) turned = test;
        else if (then === false || otherwise === true) turned = flip(test);
        return [...turned, ...this.of(value.then), ...this.of(value.otherwise)];
      }
      default:
        return [];
    }
  }

  #assumptionOf({ of: owner, name }: Member): Assumption | undefined {
    if (name === "deletionTimestamp") return "deleting";
    const route = this.objects.routeTo(owner);
    if (name.includes("/") || /^(annotations|labels)$/.test(route.fields.at(-1) ?? "")) {
      return signalOfAnnotation(name, this.settings);
    }
    const spec = route.fields.indexOf("spec");
    const isListed = spec !== -1 && this.settings.switches.includes([...route.fields.slice(spec), name].join("."));
    if (!isListed && !isNamedLikePause(name)) return undefined;
    // A Deployment's `paused` and a Job's `suspend` belong to Kubernetes.
    if (route.object === "built-in") return undefined;
    const mayBeCluster = route.object === "cluster" || (route.object !== "own" && this.objects.isOfClusterApi);
    if (name === "paused" && route.fields.at(-1) === "spec" && mayBeCluster) return "cluster";
    if (!isListed && this.settings.switchesOnly) return undefined;
    if (spec !== -1 || route.object === "own") return "private";
    return route.root.type === "result" ? `doubt: it tests ${name} of a value that can't be resolved` : undefined;
  }

  #ofOperation({ operator, operands }: Operation): readonly Implication[] {
    const [first, second] = operands;
    if (!first) return [];
    if (operator === "!") return flip(this.of(first));
    if (operator === "typeof") return this.of(first);
    if (operator === "calls back") {
      return first.type === "result" && isFinalizer(first) ? raises("deleting") : this.of(first).filter(isDoubt);
    }
    if (operator === "[]" && second && this.objects.routeTo(first).fields.at(-1) === "annotations") {
      const [key = ""] = spellings(second, () => "");
      const signal = signalOfAnnotation(key, this.settings);
      if (signal || !/\/./.test(key))
        return raises(signal ?? "doubt: it tests an annotation whose key can't be resolved");
    }
    if (operator !== "===" || !second) return either(operands.flatMap((operand) => this.#ofOperand(operand)));

    const compared = stringOf(second) ?? (second.type === "member" ? second.name : "");
    if (
      DELETED.test(compared) &&
      !operands.some((operand) => this.objects.routeTo(operand).fields.includes("status"))
    ) {
      return raises("removal");
    }
    const isConditionType = first.type === "member" && first.name === "type";
    if (
      /^(paused|suspended)$/i.test(compared) &&
      (isConditionType || this.objects.routeTo(first).fields.includes("spec"))
    ) {
      return raises(`doubt: it compares a field with "${compared}"`);
    }
    if (second.type !== "literal") return either([...this.of(first), ...this.of(second)]);
    const meansUnset = !second.value || /^(false|undefined)$/i.test(compared);
    return [...(meansUnset ? flip(this.of(first)) : this.of(first)), ...this.#ofOperand(second)];
  }

  /** An annotation's key is a signal too, where it is sought among keys. */
  #ofOperand(operand: Value): readonly Implication[] {
    const key = stringOf(operand);
    if (key === undefined) return this.of(operand);
    const isKey =
      key === PAUSED_ANNOTATION || this.settings.switches.includes(key) || /^[\w.-]+\.\w+\/[\w.-]+$/.test(key);
    const signal = isKey ? signalOfAnnotation(key, this.settings) : undefined;
    return signal ? raises(signal) : [];
  }

  #ofResult(result: Result): readonly Implication[] {
    const { callee, args, node } = result;
    if (originOf(callee, LIBRARIES) || this.objects.isFetched(result)) return [];
    const pattern = ts.isRegularExpressionLiteral(node) ? node.text : soughtText(result);
    if (isNamedLikePause(pattern)) return raises(`doubt: it looks for text that matches ${pattern}`);
    const passed = either([...this.of(callee), ...args.flatMap((arg) => this.#ofOperand(arg))]);
    const name = calleeText(node);
    const isBlind = isFromRuntime(callee) || COMPARISON.test(name);
    const receives = !isBlind && args.some((arg) => this.objects.holdsObject(arg));
    if (!receives && !isNamedLikePause(name)) return passed;
    return [...passed, ...raises(`doubt: ${name}, which can't be resolved, decides whether it writes`)];
  }
}

/** What `endsWith` and the like look for, if that is less than a whole annotation key. */
function soughtText({ callee, args }: Result): string {
  const isSearch = callee.type === "member" && /^(startsWith|endsWith|includes)$/.test(callee.name);
  const text = (isSearch ? stringOf(args[0]) : undefined) ?? "";
  return /\w\/\w/.test(text) ? "" : text;
}

function partsOf(value: Value): readonly Value[] {
  if (value.type === "choice") return [value.test, value.then, value.otherwise];
  return value.type === "operation" ? value.operands : [];
}

function distinct(implications: readonly Implication[]): readonly Implication[] {
  const kept: Implication[] = [];
  for (const implication of implications) if (!kept.some((each) => isAlike(each, implication))) kept.push(implication);
  return kept;
}

/** One doubt is as good as another. */
export function isAlike(a: Implication, b: Implication): boolean {
  return a.makes === b.makes && (a.assumption === b.assumption || (isDoubt(a) && isDoubt(b)));
}

export function isPause({ assumption }: Implication): boolean {
  return PAUSE_SIGNALS.some((signal) => signal === assumption);
}

/** dot-i's `handleResourceFinalizer` calls its function only for an object that is being deleted. */
function isFinalizer({ callee }: Result): boolean {
  return callee.type === "member" && callee.name === "handleResourceFinalizer";
}

export function isDoubt({ assumption }: Implication): boolean {
  return assumption.startsWith("doubt: ");
}

function raises(assumption: Assumption): Implication[] {
  return [{ assumption, makes: "truthy" }];
}

export function flip(implications: readonly Implication[]): readonly Implication[] {
  return implications.map(({ assumption, makes }) => ({ assumption, makes: makes === "truthy" ? "falsy" : "truthy" }));
}

function either(implications: readonly Implication[]): readonly Implication[] {
  return [...implications, ...flip(implications)];
}
