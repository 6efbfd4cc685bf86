// Enough of JSON Schema to tell that values.schema.json forbids a combination of switches.
// A validator library would compile a pull request's schema to code, and has no notion of unknown.
import { Budget, isResolved, PastLimit, type Tree } from "../../model/index.js";
import { entriesAt, nodeAt, itemsAt, parseYamlFile, scalarsIn, textAt, type YamlNode } from "../yaml/index.js";
import { pathIn } from "./chart.js";
import { Dict, isList, print, textOf, Unknown, type Value } from "./value.js";
import type { ChartInstance } from "./values.js";

const LIMITS = { steps: 20_000, depth: 50 };
/** Keywords that constrain nothing by themselves. */
const ANNOTATION_KEYWORD = /^(\$(schema|id|comment|defs)|definitions|title|description|default|examples|then|else)$/;

/** Undefined if it can't be told. */
type Outcome = boolean | undefined;

/** One constraint of a schema, and whether the values meet it. */
interface Constraint {
  readonly keyword: string;
  readonly node: YamlNode;
  readonly met: Outcome;
}

/** The parts of these charts' schemas that their values provably break. A missing value is the user's to give. */
export function violatedConstraints(tree: Tree, instances: readonly ChartInstance[]): YamlNode[] {
  const budget = new Budget(LIMITS);
  return instances.flatMap(({ chart, values }) => {
    const file = tree.files.get(pathIn(chart.folder, "values.schema.json"));
    const [root] = file ? parseYamlFile(file).documents : [];
    const constraints = root ? constraintsOf(root, values, { root, budget }) : [];
    return constraints.flatMap(({ keyword, node, met }) =>
      met === false && !/^(required|type)$/.test(keyword) ? node : [],
    );
  });
}

interface Context {
  /** The whole schema, from which a `$ref` starts. */
  readonly root: YamlNode;
  readonly budget: Budget;
}

/** Past a limit, as in a `$ref` that leads to itself, the schema proves nothing. */
function constraintsOf(schema: YamlNode, value: Value, context: Context): Constraint[] {
  const undecided = [{ keyword: "", node: schema, met: undefined }];
  if (value instanceof Unknown) return undecided;
  if (schema.kind !== "map") return [{ keyword: "", node: schema, met: textAt(schema) !== "false" }];
  try {
    return context.budget.nested(() => keywordConstraintsOf(schema, value, context));
  } catch (error) {
    if (!(error instanceof PastLimit)) throw error;
    return undecided;
  }
}

function keywordConstraintsOf(schema: YamlNode, value: Value, context: Context): Constraint[] {
  return [...entriesAt(schema)].flatMap(([keyword, { value: node }]) => {
    context.budget.spend(1 + itemsAt(node).length + entriesAt(node).size);
    const parts = ANNOTATION_KEYWORD.test(keyword) ? [] : partsOf(keyword, schema, value, context);
    if (!parts) return { keyword, node, met: outcomeOf(keyword, node, value, context) };
    return parts.flatMap(([part, held]) => constraintsOf(part, held, context));
  });
}

/** The schemas that a keyword passes on, each with its value. All of them must hold. */
function partsOf(keyword: string, schema: YamlNode, value: Value, context: Context): [YamlNode, Value][] | undefined {
  const only = (part: YamlNode | undefined): [YamlNode, Value][] => (part ? [[part, value]] : []);
  switch (keyword) {
    case "allOf":
      return itemsAt(schema, keyword).flatMap(only);
    case "properties":
      return [...entriesAt(schema, keyword)].flatMap(([key, entry]): [YamlNode, Value][] => {
        const held = value instanceof Dict ? value.get(key) : undefined;
        return held === undefined ? [] : [[entry.value, held]];
      });
    case "$ref": {
      const [home, ...steps] = (textAt(schema, keyword) ?? "").split("/");
      const target = home === "#" ? nodeAt(context.root, ...steps) : undefined;
      return target && only(target);
    }
    case "if": {
      const test = holds(nodeAt(schema, keyword) ?? schema, value, context);
      return test === undefined ? undefined : only(nodeAt(schema, test ? "then" : "else"));
    }
    default:
      return undefined;
  }
}

function outcomeOf(keyword: string, node: YamlNode, value: Value, context: Context): Outcome {
  const isPlain = !(value instanceof Dict) && !isList(value);
  switch (keyword) {
    case "const":
    case "enum":
      if (!isPlain || !isResolved(print(value))) return undefined;
      return Array.from(scalarsIn(node)).some((option) => option.value === (textOf(value) ?? value));
    case "type":
      return textAt(node) === typeName(value) || undefined;
    case "required":
      return !(value instanceof Dict) || itemsAt(node).every((key) => value.has(textAt(key) ?? ""));
    case "not": {
      const inner = holds(node, value, context);
      return inner === undefined ? undefined : !inner;
    }
    case "anyOf":
    case "oneOf": {
      const outcomes = itemsAt(node).map((option) => holds(option, value, context));
      const count = outcomes.filter(Boolean).length;
      if (count > (keyword === "anyOf" ? 0 : 1)) return keyword === "anyOf";
      return outcomes.includes(undefined) ? undefined : count === 1;
    }
    default:
      return undefined;
  }
}

function holds(schema: YamlNode, value: Value, context: Context): Outcome {
  const outcomes = constraintsOf(schema, value, context).map(({ met }) => met);
  if (outcomes.includes(false)) return false;
  return outcomes.includes(undefined) ? undefined : true;
}

function typeName(value: Value): string {
  if (value instanceof Dict) return "object";
  return isList(value) ? "array" : typeof (textOf(value) ?? value);
}
