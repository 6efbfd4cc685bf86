import { isSourceScript } from "../../../lang/typescript/files.js";
import {
  type Closure,
  declaredName,
  fileOf,
  locate,
  nameOf,
  outcomesOf,
  outermostName,
  type Path,
  ts,
} from "../../../lang/typescript/index.js";
import {
  isClusterApiGroup,
  type Kind,
  kindKey,
  type Reconciler,
  type Scan,
  type SourceFile,
} from "../../../model/index.js";
import { aboutKind } from "./crds.js";
import { type Filter, filterIn } from "./filters.js";
import { type PauseHandling, handlingOf } from "./handling.js";
import {
  type HomeMade,
  homeMadeIn,
  kindReconciledBy,
  objectParameters,
} from "../../controllers/typescript/home-made.js";
import { Objects } from "./objects.js";
import type { Registration } from "../../controllers/typescript/registrations.js";
import { Signals } from "./signals.js";
import { handlerIn, survey, type Survey } from "../../controllers/typescript/survey.js";
import { type Trace, type TracedCall, traceOf } from "../../controllers/typescript/trace.js";
import { unseenCodeDoubt } from "./unseen-code.js";

export function findReconcilers(scan: Scan, registering: SourceFile[], homeMadeFiles: SourceFile[]): Reconciler[] {
  const callers = homeMadeFiles.length > 0 ? scan.find(isSourceScript, [/\breconcile\w*\(/]) : [];
  const found = survey(scan, [
    ...scan.find(isSourceScript, ["RegisterKind"]),
    ...registering,
    ...homeMadeFiles,
    ...callers,
  ]);
  const { program } = found;

  const registered = found.registrations.map((registration) => {
    const { handler: callee, node, objectIndex } = registration;
    return { registration, trace: traceOf(program, { callee, node, objectIndexes: [objectIndex], isHomeMade: false }) };
  });
  const reached = new Set(registered.flatMap(({ trace }) => [...trace.reached]));
  const homeMade = homeMadeIn(program, homeMadeFiles)
    .filter(({ handler }) => !reached.has(handler.node))
    .map(({ name, handler }) => {
      const objectIndexes = objectParameters(handler);
      return {
        name,
        handler,
        trace: traceOf(program, { callee: handler, node: handler.node, objectIndexes, isHomeMade: true }),
      };
    });
  // One that another calls is a step of that one.
  const steps = new Set(
    homeMade.flatMap(({ handler, trace }) => [...trace.reached].filter((node) => node !== handler.node)),
  );
  const outermost = homeMade.filter(({ handler }) => !steps.has(handler.node));

  const reconciling = registered.filter(({ registration }) => registration.reconciles);
  const filters =
    homeMade.length > 0
      ? reconciling.flatMap(({ registration, trace }) => filterIn(found, registration, trace) ?? [])
      : [];
  return distinct([
    ...reconciling.map(({ registration, trace }) => ofRegistration(found, registration, trace)),
    ...(outermost.length > 0 ? outermost : homeMade).map((each) => ofHomeMade(found, each, filters)),
  ]);
}

function ofHomeMade(
  found: Survey,
  { name, handler, trace }: HomeMade & { trace: Trace },
  filters: readonly Filter[],
): Reconciler {
  const kind = kindReconciledBy(trace.calls, found.kinds);
  const handling = handlingIn(found, trace, kind, handler.node, found.approaches.get(handler.node));
  const filter = filters.find((each) => !kind || !each.kind || kindKey(each.kind) === kindKey(kind));
  return {
    name,
    at: locateFunction(handler),
    obligation: "own",
    ...handling,
    ...aboutKind(found.program, kind, fileOf(handler.node), handling),
    doubt: handling.doubt ?? filter?.doubt,
  };
}

function ofRegistration(found: Survey, { node, handler, kind: source }: Registration, trace: Trace): Reconciler {
  const { scan } = found.program;
  const kind = found.kinds.resolve(source);
  const written = handlerIn(handler);
  const handling = handlingIn(found, trace, kind, node);
  const about = aboutKind(found.program, kind, fileOf(node), handling);
  const at = written ? locateFunction(written) : locate(node);
  if (!kind && handling.firstWrite) {
    const { path, line } = locate(node);
    scan.skip(path, `watches a kind at line ${line} that could not be resolved`);
  }
  const name = written ? nameOfHandler(written) : handler.type === "member" ? handler.name : undefined;
  const isOpaque = outcomesOf(handler).some((outcome) => outcome.type !== "closure");
  return {
    name: name ?? about.kind?.name ?? outermostName(node) ?? "handler",
    at,
    obligation: "unknown",
    ...handling,
    ...about,
    doubt: isOpaque ? `its events go to ${nameOf(handler) ?? "code"}, which can't be resolved` : handling.doubt,
  };
}

/** An arrow function in an options object is as inline as one in an argument. */
function nameOfHandler({ node }: Closure): string | undefined {
  return ts.isPropertyAssignment(node.parent) ? undefined : declaredName(node);
}

function locateFunction({ node }: Closure) {
  return { ...locate(node.name ?? node), statementLine: locate(node).statementLine };
}

function handlingIn(
  found: Survey,
  trace: Trace,
  kind: Kind | undefined,
  node: ts.Node,
  approaches: readonly Path[] = [],
): PauseHandling {
  const { program, kinds } = found;
  const objects = new Objects(trace, kind, kinds);
  const signals = new Signals(objects, program.scan.settings.pause);
  // Outside Cluster API, a write to the reconciled object itself is only bookkeeping.
  const isExcused = ({ request }: TracedCall) => {
    const written = request && kinds.resolve(request.kind);
    return !!kind && !!written && !isClusterApiGroup(kind.group) && kindKey(written) === kindKey(kind);
  };
  const handling = trace.isWhole
    ? program.attempt(node, () => handlingOf(trace.calls, approaches, signals, isExcused))
    : undefined;
  if (!handling) return { guards: [], doubt: "it is too large to follow" };
  return { ...handling, doubt: handling.doubt ?? unseenCodeDoubt(trace, objects) };
}

/** One handler for several events is one reconciler, and so are inline handlers that lead to the same work. */
function distinct(reconcilers: readonly Reconciler[]): Reconciler[] {
  const kept = new Map<string, Reconciler>();
  for (const reconciler of reconcilers) {
    const { name, kind, at, firstWrite, guards, doubt } = reconciler;
    const key = JSON.stringify([name, kind, at.path, firstWrite, guards.length > 0, doubt !== undefined]);
    if (!kept.has(key)) kept.set(key, reconciler);
  }
  return [...kept.values()];
}
