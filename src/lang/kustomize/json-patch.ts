// JSON Patch over located nodes. The libraries work on plain values, which would lose every source line.
import type { Budget, Location } from "../../model/index.js";
import { nodeAt, listNode, locationOf, mapNode, textAt } from "../yaml/index.js";
import type { YamlList, YamlNode } from "../yaml/index.js";
import { StepFailed } from "./context.js";
import { MAX_PATH_STEPS } from "./edit.js";

type Change = { op: "add" | "replace"; value: YamlNode; at: Location } | { op: "remove" };

export function applyJsonPatch(node: YamlNode, operations: readonly YamlNode[], budget: Budget): YamlNode {
  return operations.reduce((patched, operation) => applyOperation(patched, operation, budget), node);
}

function applyOperation(node: YamlNode, operation: YamlNode, budget: Budget): YamlNode {
  const op = textAt(operation, "op");
  const path = textAt(operation, "path") ?? "";
  const from = textAt(operation, "from") ?? "";
  const at = { ...locationOf(nodeAt(operation, "path") ?? operation), statementLine: operation.line };
  const fail = (why: string): never => {
    throw new StepFailed(`${op ?? "an operation on"} ${path} ${why}`);
  };
  const change = (target: YamlNode, pointer: string, how: Change) =>
    changeAt(target, stepsOf(pointer), how, budget) ?? fail("finds nothing there");
  const given = () => nodeAt(operation, "value") ?? fail("has no value");
  const taken = () => valueAt(node, from) ?? fail(`finds nothing at ${from}`);

  switch (op) {
    case "add":
    case "replace":
      return change(node, path, { op, value: given(), at });
    case "remove":
      return change(node, path, { op });
    case "copy":
      return change(node, path, { op: "add", value: taken(), at });
    case "move":
      return change(change(node, from, { op: "remove" }), path, { op: "add", value: taken(), at });
    case "test":
      return isEqual(given(), valueAt(node, path)) ? node : fail("does not hold");
    default:
      return fail("is not an operation of JSON Patch");
  }
}

function stepsOf(pointer: string): string[] {
  const steps = pointer.split("/").slice(1);
  if (steps.length > MAX_PATH_STEPS) throw new StepFailed(`a path has more than ${MAX_PATH_STEPS} steps`);
  return steps.map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
}

function valueAt(node: YamlNode, pointer: string): YamlNode | undefined {
  return stepsOf(pointer).reduce<YamlNode | undefined>(childOf, node);
}

function childOf(node: YamlNode | undefined, step: string): YamlNode | undefined {
  return nodeAt(node, node?.kind === "list" ? indexIn(node, step) : step);
}

/** As in kustomize, a negative index counts from the end. */
function indexIn({ items }: YamlList, step: string, slots = items.length): number {
  if (step === "-") return items.length;
  const index = /^-?\d+$/.test(step) ? Number(step) : NaN;
  return index < 0 ? slots + index : index;
}

/** Undefined if the path leads nowhere. */
function changeAt(node: YamlNode, steps: readonly string[], change: Change, budget: Budget): YamlNode | undefined {
  const [step, ...rest] = steps;
  if (node.kind === "unknown") return node;
  if (step === undefined || node.kind === "scalar") return undefined;
  budget.spend(node.kind === "map" ? node.entries.size : node.items.length);

  if (rest.length > 0) {
    const child = childOf(node, step);
    const value = child && changeAt(child, rest, change, budget);
    const at = locationOf((node.kind === "map" && node.entries.get(step)) || node);
    return value && changeAt(node, [step], { op: "replace", value, at }, budget);
  }

  if (node.kind === "list") {
    const slots = node.items.length + (change.op === "add" ? 1 : 0);
    const index = indexIn(node, step, slots);
    if (!(index >= 0 && index < slots)) return undefined;
    const added = change.op === "remove" ? [] : [change.value];
    return listNode(node.items.toSpliced(index, change.op === "add" ? 0 : 1, ...added), node);
  }

  const entries = new Map(node.entries);
  // Kustomize lets `replace` add a key.
  if (change.op !== "remove") entries.set(step, { ...change.at, value: change.value });
  else if (!entries.delete(step)) return undefined;
  return mapNode(entries, node);
}

/** Walks only `expected`, since `copy` can make the other side huge. */
function isEqual(expected: YamlNode, actual: YamlNode | undefined): boolean {
  if (expected.kind === "unknown" || actual?.kind === "unknown") return true;
  if (expected.kind === "scalar")
    return expected.value === (actual?.kind === "scalar" ? actual.value : (actual ?? null));
  if (expected.kind === "list") {
    const { items } = expected;
    return (
      actual?.kind === "list" &&
      actual.items.length === items.length &&
      items.every((item, index) => isEqual(item, actual.items[index]))
    );
  }
  const sameSize = actual?.kind === "map" && actual.entries.size === expected.entries.size;
  return sameSize && [...expected.entries].every(([key, { value }]) => isEqual(value, nodeAt(actual, key)));
}
