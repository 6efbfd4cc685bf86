// What counts as a reconciler, and where a request enters it.
import { resolveType, type GoFunction, type Local } from "../../../lang/go/index.js";
import {
  FunctionValue,
  mapValue,
  memberIn,
  ObjectValue,
  only,
  readField,
  type Atom,
  type Run,
  type Value,
} from "../../../lang/go/interpret/index.js";
import { isPlainWrapper } from "./guesses.js";
import { isResultType } from "./results.js";

const REQUEST =
  /^sigs\.k8s\.io\/(controller-runtime(\/pkg\/reconcile)?|multicluster-runtime\/pkg\/reconcile)\.Request$/;
const MAX_WRAPPERS = 8;

/** It takes controller-runtime's Request and returns its Result. Many service methods merely share the name. */
export function isReconcileMethod(func: GoFunction): boolean {
  if (func.name !== "Reconcile" || !func.receiver || !func.mentions(/^[^{]*\bRe(quest|sult)\b/)) return false;
  const idOf = (local: Local | undefined) => {
    const type = local?.type && resolveType(func.file, local.type);
    return type?.kind === "named" ? type.id : "";
  };
  const { syntax } = func;
  // Without a syntax tree, the header's words must do: a reconciler that we can't read must not vanish.
  if (!syntax) return func.mentions(/^[^{]*\bRequest\b[^{]*\bResult\b/);
  return REQUEST.test(idOf(syntax.parameters.at(-1))) && isResultType(idOf(syntax.results[0]));
}

interface Entry {
  /** The functions of the repository that take the request. Empty if there are none. */
  readonly func: Value;
  /** They take the object instead, through `reconcile.AsReconciler`. */
  readonly isTyped: boolean;
  readonly takesContext: boolean;
  /** A wrapper from outside the repository that gets the request first, and may keep it from them. */
  readonly opaqueWrapper?: string;
}

/** Sees through wrappers from outside the repository, such as a rate limiter. */
export function entryOf(run: Run, reconciler: Value): Entry {
  let isTyped = false;
  let opaqueWrapper: string | undefined;
  const unwrap = (atom: Atom, depth: number): Value => {
    if (atom instanceof FunctionValue) return only(atom);
    if (!(atom instanceof ObjectValue)) return [];
    if (memberIn(atom, "Reconcile")?.kind === "method") return readField(run, only(atom), "Reconcile");
    const { call } = atom.origin;
    if (!call || depth === MAX_WRAPPERS) return [];
    const wrapped = call.args.flatMap((arg) =>
      mapValue(arg, (inner) => (mayBeReconciler(inner) ? unwrap(inner, depth + 1) : [])),
    );
    // A call with no reconciler among its arguments, such as `mgr.GetClient()`, wraps nothing.
    if (wrapped.length === 0) return [];
    isTyped ||= call.name === "AsReconciler";
    if (!isPlainWrapper(call.id ?? call.name)) opaqueWrapper = call.name;
    return wrapped;
  };
  const func = mapValue(reconciler, (atom) => unwrap(atom, 0));
  const first = func[0]?.atom;
  const takesContext = !(first instanceof FunctionValue) || first.syntax?.parameters.length !== 1;
  return { func, isTyped, opaqueWrapper, takesContext };
}

/** Of the functions that external code is given, only one that returns a result and an error can be the reconciler. */
function mayBeReconciler(atom: Atom): boolean {
  return !(atom instanceof FunctionValue) || atom.syntax?.results.length === 2;
}
