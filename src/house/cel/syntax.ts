// The library's syntax tree, which it does not export by name.
import { CelScalar, listType, mapType, type CelType, type parse } from "@bufbuild/cel";

export type Expr = NonNullable<ReturnType<typeof parse>["expr"]>;
export type Node<Case> = Extract<Expr["exprKind"], { case: Case }>["value"];

/** The names that stand for types, as in `type(port) == int`. */
export const TYPES: ReadonlyMap<string, CelType> = new Map(
  [
    ...[CelScalar.INT, CelScalar.UINT, CelScalar.DOUBLE, CelScalar.BOOL, CelScalar.STRING, CelScalar.BYTES],
    ...[CelScalar.NULL, CelScalar.TYPE, listType(CelScalar.DYN), mapType(CelScalar.DYN, CelScalar.DYN)],
  ].map((type) => [type.name, type]),
);

/** A call with its target, if it is a method's, as the first operand. `strings.quote(s)` has none. */
export function callOf({ function: name, target, args }: Node<"callExpr">) {
  if (!target) return { name, isMethod: false, operands: args };
  const isQualified = name === "quote" && pathOf(target) === "strings";
  return isQualified
    ? { name: "strings.quote", isMethod: false, operands: args }
    : { name, isMethod: true, operands: [target, ...args] };
}

/** A chain of fields as it is written, such as `object.spec.ports[0]`. Whatever else is in it shows as `…`. */
export function pathOf(expr: Expr | undefined): string {
  const kind = expr?.exprKind;
  if (kind?.case === "identExpr") return kind.value.name;
  if (kind?.case === "selectExpr") return `${pathOf(kind.value.operand)}.${kind.value.field}`;
  if (kind?.case === "callExpr" && kind.value.function === "_[_]") {
    return `${pathOf(kind.value.args[0])}[${pathOf(kind.value.args[1])}]`;
  }
  const constant = kind?.case === "constExpr" ? kind.value.constantKind : undefined;
  if (constant?.case === "int64Value") return String(constant.value);
  return constant?.case === "stringValue" ? JSON.stringify(constant.value) : "…";
}
