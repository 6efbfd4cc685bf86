// The functions that a call may go to, found by searching backwards from it. A run could not tell them, since a
// shared worker gets its handlers from constructors that may lie anywhere.
import {
  definitionOf,
  fieldsOf,
  functionOf,
  memberOf,
  receiverTypeOf,
  referencesTo,
  sourcesOfField,
  symbolOf,
  typeOf,
  type Expression,
  type Func,
  type GoFunction,
  type GoType,
  type Member,
} from "../../../lang/go/index.js";
import { isAbstract } from "../../../lang/go/interpret/index.js";
import { isTestDouble } from "../../../model/index.js";

/** A declared function, or a literal inside one. */
export interface Callee {
  readonly func: GoFunction;
  readonly literal?: Func;
}

interface Source {
  readonly func: GoFunction;
  readonly value: Expression;
}

/** `callee` stands in `func`. It may name a function, or reach one through a variable, a field or an interface. */
export function calleesOf(func: GoFunction, callee: Expression): Callee[] {
  const found = originsOf({ func, value: callee }).flatMap(({ func, value }): Callee[] => {
    if (value.kind === "func") return [{ func, literal: value }];
    const declared = functionOf(func.file, value);
    return (declared ? [declared] : methodsBehind(func, value)).map((each) => ({ func: each }));
  });
  return found.filter(({ func }) => !isTestDouble(func.file.path));
}

/** For `x.Method` on an interface: the methods of what `x` is given or, if that is not known, of whatever fits. */
function methodsBehind(func: GoFunction, value: Expression): GoFunction[] {
  const field = fieldIn({ func, value });
  if (value.kind !== "selector" || !field || !isAbstract(field.owner)) return [];
  const given = originsOf({ func, value: value.operand }).map((origin) => {
    const type = typeOf(origin.func.file, origin.value);
    const member = type && memberOf(type, value.name);
    return member?.kind === "method" ? member.func : undefined;
  });
  if (given.every((method) => method !== undefined)) return given;

  const wanted = fieldsOf(field.owner).filter(({ embedded }) => !embedded);
  const written = field.member.field.type;
  const fits = (method: GoFunction) => {
    const receiver = method.name === value.name ? receiverTypeOf(method) : undefined;
    if (!receiver || !wanted.every(({ name }) => memberOf(receiver, name))) return false;
    return written.kind === "funcType" && written.parameters.length === method.signature?.parameters.length;
  };
  return func.file.package.program.allFunctionsMentioning([`) ${value.name}(`]).filter(fits);
}

/** The expressions that a value comes from, back through variables, parameters and fields. */
function originsOf(start: Source): Source[] {
  const origins: Source[] = [];
  const pending = new Map([[start.value, start]]);
  for (const source of pending.values()) {
    const earlier = sourcesOf(source);
    if (earlier.length === 0) origins.push(source);
    for (const each of earlier) if (!pending.has(each.value)) pending.set(each.value, each);
  }
  return origins;
}

function sourcesOf({ func, value }: Source): Source[] {
  const { file } = func;
  if (value.kind === "call") {
    const [operand] = value.args;
    const isConversion = symbolOf(file, value.callee)?.declaration?.kind === "type";
    return operand && isConversion ? [{ func, value: operand }] : [];
  }
  const type = typeOf(file, value);
  // The methods of a struct are known without asking where it comes from.
  if (type && !isAbstract(type) && fieldsOf(type).length > 0) return [];
  if (value.kind === "name" && value.local) {
    const position = func.syntax?.parameters.indexOf(value.local) ?? -1;
    const assigned = value.local.sources.map((source) => ({ func, value: source.value }));
    return position === -1 ? assigned : [...argumentsOf(func, position), ...assigned];
  }
  const field = fieldIn({ func, value });
  if (field?.owner.kind === "named" && !isAbstract(field.owner))
    return sourcesOfField(field.owner, field.member.field.name);
  const global = definitionOf(file, value);
  return global?.file === file ? [{ func, value: global.value }] : [];
}

/** The field or interface method that a selector names, with the type that declares it. */
function fieldIn({ func, value }: Source): { owner: GoType; member: Member & { kind: "field" } } | undefined {
  if (value.kind !== "selector") return undefined;
  let owner = typeOf(func.file, value.operand);
  const member = owner && memberOf(owner, value.name);
  if (member?.kind !== "field") return undefined;
  for (const name of member.through) {
    const embedded: Member | undefined = owner && memberOf(owner, name);
    owner = embedded?.kind === "field" ? embedded.type : undefined;
  }
  return owner && { owner, member };
}

function argumentsOf(func: GoFunction, position: number): Source[] {
  return referencesTo(func).flatMap(({ from, expression, ancestors }) => {
    const call = ancestors.findLast((node) => node.kind === "call");
    const callee = call?.callee.kind === "index" ? call.callee.operand : call?.callee;
    const value = callee === expression ? call?.args[position] : undefined;
    return value ? [{ func: from, value }] : [];
  });
}
