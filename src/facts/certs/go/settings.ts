// Recognises boolean settings: flags, variables of the environment, fields of options and parameters of entry points.
import { constantOf, definitionOf, lastName, spell, symbolOf, withoutPointer } from "../../../lang/go/index.js";
import type { Expression, GoFile, GoFunction, Syntax } from "../../../lang/go/index.js";
import type { Switch } from "../../../model/index.js";
import type { ModuleCode } from "./module-code.js";
import { localOf } from "./words.js";

/** Names that say nothing without the one before them. */
const GENERIC = /^(en|dis)abled?$/i;
const READS_FLAG = /^[\w.()]*\.(Get)?BoolP?\(|^os\.Getenv\("\w+"\) == "true"$/;

/** A value that the module gives to a field or a variable. */
export interface Definition {
  readonly file: GoFile;
  readonly func?: GoFunction;
  readonly value: Expression;
}

/**
 * The setting that an expression reads, or the one expression that the module computes it from.
 * Undefined if it is no setting, or is computed in several ways.
 */
export function settingIn(code: ModuleCode, file: GoFile, read: Expression): Switch | Definition | undefined {
  const expression = withoutPointer(read);
  const text = spell(definitionOf(file, expression)?.value ?? expression);
  if (READS_FLAG.test(text)) return { kind: "setting", id: text, name: lastName(expression) ?? text };

  // A parameter of an entry point, or a variable that a flag is bound to.
  const local = localOf(expression);
  if (local) return local.sources.length === 0 ? settingNamed(local.name) : undefined;
  if (expression.kind !== "name" && expression.kind !== "selector") return undefined;

  const { name } = expression;
  const definitions = definitionsOf(code, file, expression, name);
  if (definitions.some(({ isConditional }) => isConditional)) return undefined;
  // A constant is a default, and a copy under the same name is the same setting.
  const isDefault = ({ file, value }: Definition) => typeof constantOf(file, value) === "boolean";
  const isCopy = ({ value }: Definition) => value.kind === "selector" && value.name === name;
  const [only, another] = definitions.filter((definition) => !isDefault(definition) && !isCopy(definition));
  if (only) return another || GENERIC.test(name) ? undefined : only;
  if (expression.kind === "name" || !GENERIC.test(name)) return settingNamed(name);
  const section = definitionOf(file, expression.operand)?.value ?? expression.operand;
  return settingNamed(`${lastName(section) ?? ""}.${name}`);
}

/** A setting keeps its name wherever its struct is passed. */
function settingNamed(name: string): Switch {
  return { kind: "setting", id: name.toLowerCase(), name };
}

function definitionsOf(code: ModuleCode, file: GoFile, setting: Expression, name: string) {
  const definitions: (Definition & { isConditional?: boolean })[] = [];
  const initialiser = symbolOf(file, setting) && definitionOf(file, setting);
  if (initialiser) definitions.push(initialiser);
  const isGiven = new RegExp(String.raw`\b${name}(:|(, *[\w.]+)* +=[^=])`);
  for (const func of code.functionsMentioning(name).filter((func) => func.mentions(isGiven))) {
    for (const { node, ancestors } of code.find(func, ({ kind }) => kind === "assign" || kind === "composite")) {
      const value = valueGiven(node, name);
      const isConditional = node.kind === "assign" && ancestors.some(({ kind }) => kind === "if" || kind === "switch");
      if (value) definitions.push({ file: func.file, func, value, isConditional });
    }
  }
  return definitions;
}

function valueGiven(node: Syntax, name: string): Expression | undefined {
  if (node.kind === "composite") return node.elements.find(({ key }) => key && lastName(key) === name)?.value;
  if (node.kind !== "assign") return undefined;
  const index = node.targets.findIndex((target) => lastName(target) === name && !localOf(withoutPointer(target)));
  return index === -1 ? undefined : (node.values[index] ?? node.values[0]);
}
