// Variables and fields that the code never filled. A test against nil shows that their zero value is nil.
import type { SourceFile } from "../../../model/index.js";
import {
  isExported,
  someNode,
  underlying,
  type Expression,
  type Local,
  type NamedType,
  type Syntax,
} from "../index.js";
import type { Run } from "./run.js";
import { alternativeOf, isUnsetField, ObjectValue, ZERO, type Alternative, type Value } from "./values.js";
import { memberIn } from "./variables.js";

/** The value of an expression that is compared with nil. */
export function besideNil(run: Run, written: Expression, value: Value): Value {
  const isUnfilled = ({ atom, isSet }: Alternative) =>
    atom instanceof ObjectValue && !isSet && (isUnfilledVariable(run, written, atom) || isUnfilledHook(atom));
  const unfilled = value.filter(isUnfilled);
  if (unfilled.length === 0) return value;
  return value.map((each) =>
    unfilled.includes(each) ? alternativeOf(ZERO, each.scenarios, undefined, undefined, each.provenance) : each,
  );
}

/** `var patch client.Patch`. Its declaration alone does not tell an interface from a struct. */
function isUnfilledVariable({ frame }: Run, written: Expression, object: ObjectValue): boolean {
  const local = written.kind === "name" ? written.local : undefined;
  if (!local || !object.origin.builtAt || object.origin.isSet) return false;
  const { syntax, locals } = frame.ownerOf(local) ?? {};
  const isAsDeclared =
    !local.isParameter && local.line === object.origin.builtAt.line && locals?.get(local)?.initial[0]?.atom === object;
  return isAsDeclared && syntax !== undefined && !someNode(syntax.body, (node) => mayFill(node, local));
}

/** `&list`, or `list.Add(x)`, whose receiver may be a pointer. */
function mayFill(node: Syntax, local: Local): boolean {
  const isThrough = node.kind === "selector" || (node.kind === "unary" && node.operator === "&");
  return isThrough && node.operand.kind === "name" && node.operand.local === local;
}

/** A function field that its literal leaves out. Unlike data, no decoder can fill it. */
function isUnfilledHook(field: ObjectValue): boolean {
  const { owner, name = "" } = field.origin;
  const member = owner && isUnsetField(field) ? memberIn(owner, name) : undefined;
  const type = member?.kind === "field" ? underlying(member.type) : undefined;
  if (type?.kind !== "literal" || type.syntax.kind !== "funcType") return false;
  return owner?.type?.kind === "named" && !mayBeAssigned(owner.type, name);
}

/** By the text of the files that can see it: `x.name = …`, `x.name, err = …` or `&x.name`. */
function mayBeAssigned({ declaration }: NamedType, name: string): boolean {
  if (!declaration) return true;
  const { package: home } = declaration.file;
  const files = isExported(name)
    ? home.program.allFilesMentioning([`.${name}`], { generated: true })
    : home.filesMentioning(`.${name}`);
  return files.some(({ source }) => source.part(assignsField, name));
}

function assignsField({ text }: SourceFile, name: string): boolean {
  return new RegExp(String.raw`\.${name}(?:(?:, [\w.]+)* = |\b(?<=&[\w.]+))`).test(text);
}
