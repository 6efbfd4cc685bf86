// Finds the place for a missing guard: just after the Cluster has been fetched and checked.
import { functionOf, isNil, resolveType, walk } from "../../../lang/go/index.js";
import type { Expression, Func, GoFile, Local, Statement } from "../../../lang/go/index.js";
import { memberIn, objectsIn, ZERO, type ObjectValue, type Run } from "../../../lang/go/interpret/index.js";
import { isNamedLikeError, kindOf, type Reconciled } from "../../controllers/go/index.js";

export interface GuardSite {
  readonly file: GoFile;
  readonly func: Func;
  /** The guard goes between these. */
  readonly after: Statement;
  readonly before: Statement;
  /** Go expressions for pointers to the two. */
  readonly cluster: string;
  readonly object: string;
  readonly clusterMayBeNil: boolean;
  /** The import path of the Cluster's type, if the code itself names it. */
  readonly clusterPackage?: string;
}

/** The site before a statement, if that is a good one in the outermost block of the current function. */
export function guardSiteBefore(
  run: Run,
  before: Statement,
  cluster: ObjectValue,
  reconciled: Reconciled,
): GuardSite | undefined {
  const { file, syntax: func } = run.frame;
  run.budget.spend((func?.body.length ?? 0) >> 3);
  const earlier = func?.body.slice(0, Math.max(0, func.body.indexOf(before))) ?? [];
  const after = earlier.at(-1);
  if (!func || !after || after.endLine >= before.line) return undefined;
  const clusterName = nameOf(run, func, (candidate) => candidate === cluster);
  const object = nameOf(run, func, (candidate) => reconciled.is(candidate));
  if (!clusterName || !object) return undefined;

  if (testsAnError(before) || namesComparedWithNil(before).includes(clusterName.text)) return undefined;

  const { builtAt, call } = cluster.origin;
  const settled = earlier
    .filter((s) => s.line >= (call?.at.path === file.path ? call.at.line : 0) && alwaysReturns(s))
    .flatMap(namesComparedWithNil);
  // Only GetOwnerCluster gives neither a Cluster nor an error.
  const isSure = builtAt ?? (call?.name !== "GetOwnerCluster" && settled.some(isNamedLikeError));
  return {
    file,
    func,
    after,
    before,
    cluster: clusterName.text,
    object: object.text,
    clusterMayBeNil: !clusterName.isStruct && !settled.includes(clusterName.text) && (!isSure || clusterName.mayBeNil),
    clusterPackage: builtAt && cluster.type?.kind === "named" ? cluster.type.path : undefined,
  };
}

/** A variable of the function's outermost block that holds the object, or else a field of one, as in `scope.Cluster`. */
function nameOf(run: Run, func: Func | undefined, isWanted: (object: ObjectValue) => boolean) {
  const declared = func?.body.flatMap((s) => (s.kind === "assign" ? s.targets : [])) ?? [];
  const locals = [
    ...(func?.parameters ?? []),
    ...declared.flatMap((name) => (name.kind === "name" && name.local) || []),
  ];
  const variables = locals.flatMap((local) => {
    const cell = local.name === "_" ? undefined : run.frame.locals.get(local);
    return cell ? [{ local, value: run.read(cell) }] : [];
  });
  const fields = variables.flatMap(({ local, value }) => {
    const [owner] = objectsIn(value);
    return [...(owner?.fields ?? [])]
      .filter(([name]) => /^[A-Z]/.test(name))
      .map(([name, cell]) => ({
        text: `${local.name}.${name}`,
        value: run.read(cell),
        isStruct: () => {
          const member = owner && memberIn(owner, name);
          return member?.kind === "field" && isStructType(member.file, member.field.type);
        },
      }));
  });
  const direct = variables.map(({ local, value }) => ({
    text: local.name,
    value,
    isStruct: () => holdsStruct(run.frame.file, local),
  }));
  const found = [...direct, ...fields].find(({ value }) =>
    objectsIn(value).some((object) => isWanted(object) && object.origin.name !== "ObjectMeta"),
  );
  if (!found) return undefined;
  const isStruct = found.isStruct();
  const mayBeNil = found.value.some(({ atom }) => atom === ZERO);
  return { text: isStruct ? `&${found.text}` : found.text, isStruct, mayBeNil };
}

function holdsStruct(file: GoFile, { type, sources: [first] }: Local): boolean {
  if (type) return isStructType(file, type);
  if (first?.value.kind !== "call") return first?.value.kind === "composite";
  const maker = functionOf(file, first.value.callee);
  return maker !== undefined && isStructType(maker.file, maker.syntax?.results[first.index]?.type);
}

/** As opposed to a pointer or an interface. */
function isStructType(file: GoFile, written: Expression | undefined): boolean {
  return written !== undefined && written.kind !== "unary" && kindOf(resolveType(file, written)) !== undefined;
}

/** A guard must not come between a call and the handling of its error. */
function testsAnError(statement: Statement): boolean {
  if ((statement.kind !== "if" && statement.kind !== "switch") || statement.init) return false;
  let found = false;
  walk(statement.kind === "if" ? [statement.condition] : statement.cases.flatMap(({ values }) => values), (node) => {
    found ||= node.kind === "name" && node.local !== undefined && isNamedLikeError(node.name);
  });
  return found;
}

function namesComparedWithNil(statement: Statement): string[] {
  const names: string[] = [];
  if (statement.kind !== "if" || statement.init) return names;
  walk([statement.condition], (node) => {
    const isNilTest = node.kind === "binary" && isNil(node.right);
    if (isNilTest && node.left.kind === "name") names.push(node.left.name);
    // `a == nil && b` rules nothing out.
    return !(node.kind === "binary" && node.operator === "&&");
  });
  return names;
}

function alwaysReturns(statement: Statement): boolean {
  return statement.kind === "if" && statement.then.at(-1)?.kind === "return";
}
