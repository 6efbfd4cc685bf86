import {
  type Closure,
  declaredName,
  outcomesOf,
  outermostName,
  type Path,
  Program,
  type ts,
  type Value,
} from "../../../lang/typescript/index.js";
import type { Kind, Scan, SourceFile } from "../../../model/index.js";
import { Kinds } from "../../typescript/kinds.js";
import { LIBRARIES } from "../../typescript/libraries.js";
import { isNamedLikeReconcile } from "./home-made.js";
import { type Registration, registrationOf } from "./registrations.js";

const ROUNDS_OF_USERS = 2;

/** What exploring the repository's scripts has shown. */
export interface Survey {
  readonly program: Program;
  readonly kinds: Kinds;
  readonly registrations: readonly Registration[];
  /** The paths on which each function that may be a home-made reconciler is called. */
  readonly approaches: ReadonlyMap<ts.Node, readonly Path[]>;
}

export function survey(scan: Scan, files: readonly SourceFile[]): Survey {
  const kinds = new Kinds();
  const registrations = new Array<Registration>();
  const approaches = new Map<ts.Node, Path[]>();
  const program = new Program(scan, LIBRARIES, {
    leaves(call) {
      const registration = registrationOf(call);
      if (registration) registrations.push(registration);
      return registration !== undefined || kinds.observe(call);
    },
    enters({ callee: { node }, path }) {
      if (!isNamedLikeReconcile(declaredName(node))) return;
      if (!approaches.get(node)?.push(path)) approaches.set(node, [path]);
    },
  });
  program.explore([...new Set(files)]);
  // A generic `watch(kind, handler)` says what it watches only where it is used.
  for (let round = 0; round < ROUNDS_OF_USERS; round++) {
    const open = registrations.filter(({ kind, handler }) => !kinds.resolve(kind) || !handlerIn(handler));
    program.exploreUsersOf(open.flatMap(({ origin }) => outermostName(origin) ?? []));
  }
  return { program, kinds, registrations: bestKnown(registrations, kinds), approaches };
}

/** A call may be evaluated with its real arguments and with unknown ones. This drops a view that another fills in. */
function bestKnown(registrations: readonly Registration[], kinds: Kinds): Registration[] {
  const views = new Map<ts.Node, { kind?: Kind; handler?: ts.Node; registration: Registration }[]>();
  for (const registration of registrations) {
    const view = {
      kind: kinds.resolve(registration.kind),
      handler: handlerIn(registration.handler)?.node,
      registration,
    };
    if (!views.get(registration.node)?.push(view)) views.set(registration.node, [view]);
  }
  return [...views.values()].flatMap((all) => {
    const handled = all.some(({ handler }) => handler) ? all.filter(({ handler }) => handler) : all;
    const withKind = new Set(handled.filter(({ kind }) => kind).map(({ handler }) => handler));
    return handled
      .filter(({ kind, handler }) => kind ?? !withKind.has(handler))
      .map(({ registration }) => registration);
  });
}

/** The function that the author wrote as the handler, inside any wrappers. */
export function handlerIn(value: Value): Closure | undefined {
  for (const outcome of outcomesOf(value)) {
    if (outcome.type === "closure") return outcome.wraps ? handlerIn(outcome.wraps) : outcome;
    const wrapped = outcome.type === "result" ? outcome.args.map(handlerIn).find((each) => each) : undefined;
    if (wrapped) return wrapped;
  }
  return undefined;
}
