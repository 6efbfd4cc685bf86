// Reconcilers of kubebuilder-declarative-pattern that are given `WithApplyPrune`.
import { loadGo, memberOf, typeOf } from "../../../lang/go/index.js";
import type { Call, GoFunction, GoProgram, NamedType } from "../../../lang/go/index.js";
import { displayText } from "../../../lang/shell/unknown.js";
import type { Location, PruneSite, Scan, ScopeKind } from "../../../model/index.js";
import { buildsWithApplySet, DECLARATIVE, libraryCall, nameIn, outdatedPin, type LibraryCall } from "./declarative.js";
import { argumentsOf, itemOf, itemsOf, optional, returnedItems, spelling, type Item, type Place } from "./evaluate.js";
import { alwaysOptsOut, bodyOf, LIST_METHOD, methodOf } from "./resource-methods.js";
import { isConditional, literalEntries, statementLineOf, visitFunction } from "./visit.js";

const PRUNE_OPTION = "WithApplyPrune";
/** For each method, which of its arguments is the first option. */
const INIT_METHODS = new Map([
  ["Init", 2],
  ["InitWithName", 3],
]);

/** What `declarative.Options.Begin` and `End` add to every reconciler. */
type Globals = Record<"Begin" | "End", Item[]>;

export async function reconcilerSites(scan: Scan): Promise<PruneSite[]> {
  const program = await loadGo(scan);
  const globals = globalOptions(program);
  const sites: PruneSite[] = [];
  const placed = new Set<string>();

  for (const func of program.functionsMentioning([".Init(", ".InitWithName("])) {
    visitFunction(func, (node, place) => {
      const own = node.kind === "call" ? optionsOf(node, place) : undefined;
      if (node.kind !== "call" || !own) return;
      const options = [...globals.Begin, ...own, ...globals.End];
      const prune = options.map((item) => libraryCall(DECLARATIVE, item)).find((call) => call?.name === PRUNE_OPTION);
      if (!prune) return;
      placed.add(`${prune.item.at.path}:${prune.item.at.line}`);
      sites.push(siteOf(func, node, place, options, prune.item.at));
    });
  }

  for (const func of program.functionsMentioning([`${PRUNE_OPTION}(`])) {
    visitFunction(func, (node, { file }) => {
      const isOption = node.kind === "call" && nameIn(DECLARATIVE, file, node.callee) === PRUNE_OPTION;
      if (isOption && !placed.has(`${file.path}:${node.line}`)) sites.push(unplacedSite(func, file.at(node)));
    });
  }
  return sites;
}

/** The options of a call, if it is the library's `Init`. */
function optionsOf(call: Call, place: Place): Item[] | undefined {
  const { callee } = call;
  const start = callee.kind === "selector" ? INIT_METHODS.get(callee.name) : undefined;
  if (callee.kind !== "selector" || start === undefined || call.args.length < start) return undefined;
  const options = argumentsOf(call, place, start);
  const receiver = typeOf(place.file, callee.operand);
  const member = receiver && memberOf(receiver, callee.name);
  if (member?.kind === "method") return member.owner.path === DECLARATIVE ? options : undefined;
  const isLibrary = member?.kind === "external" && member.owners.some(({ path }) => path === DECLARATIVE);
  return isLibrary || options.some((item) => libraryCall(DECLARATIVE, item)) ? options : undefined;
}

function globalOptions(program: GoProgram): Globals {
  const globals: Globals = { Begin: [], End: [] };
  for (const func of program.functionsMentioning(["Options.Begin", "Options.End"])) {
    visitFunction(func, (node, place) => {
      const [target, value] = node.kind === "assign" ? [node.targets[0], node.values[0]] : [];
      if (target?.kind !== "selector" || !value || nameIn(DECLARATIVE, place.file, target.operand) !== "Options")
        return;
      const extendsItself = value.kind === "call" && value.args[0] && spelling(value.args[0]) === spelling(target);
      const items = extendsItself ? argumentsOf(value, place, 1) : itemsOf(value, place);
      globals[target.name === "End" ? "End" : "Begin"].push(...(isConditional(place) ? optional(items) : items));
    });
  }
  return globals;
}

function siteOf(func: GoFunction, init: Call, place: Place, options: readonly Item[], option: Location): PruneSite {
  const { file, budget } = place;
  const calls = options.map((item) => libraryCall(DECLARATIVE, item));
  const unresolved = options.filter((_, index) => !calls[index]).map(({ text }) => displayText(text));
  const applier = applierOf(
    calls.filter((call) => call !== undefined),
    func,
  );
  if (applier.unresolved) unresolved.push(applier.unresolved);

  const resource = resourceOf(init, place);
  const method = resource ? methodOf(resource, LIST_METHOD) : "unknown";
  const kinds = typeof method === "object" ? (returnedItems(bodyOf(method.func, budget)) ?? []) : [];
  const live = !resource || !alwaysOptsOut(resource, budget);
  const pin = outdatedPin(file.package.module);
  const listAt = typeof method === "object" ? method.func.file.at(method.func) : undefined;

  const isOwnLine = option.path === file.path && option.line >= func.line && option.line <= init.endLine;
  const scope: ScopeKind[] = calls.some((call) => call?.name === "WithLabels") ? ["selector"] : [];
  const listIsUnknown =
    method === "unknown" ? [`the methods of ${init.args[1] ? spelling(init.args[1]) : "its resource"}`] : [];
  const opaque = [...unresolved, ...listIsUnknown];
  return {
    form: "reconciler",
    subject: func.receiver ?? func.name,
    key: resource?.name ?? "",
    at: { ...(isOwnLine ? option : file.at(init)), statementLine: statementLineOf(place) },
    live,
    scope: {
      by: applier.mayTrack ? [...scope, "applyset"] : scope,
      always: [],
      isMissing: scope.length === 0 && unresolved.length === 0,
    },
    list: {
      state: kinds.length > 0 ? "present" : "absent",
      entries: live ? literalEntries(kinds, place) : [],
      besideApplySet: applier.tracks,
      holder: resource?.name,
    },
    opaque: opaque.length > 0 ? { what: opaque.join(", "), onlyScriptArguments: false } : undefined,
    outdatedLibrary: pin?.version,
    evidence: [
      ...(listAt ? [{ at: listAt, note: `${LIST_METHOD} returns nothing, which selects the default kinds` }] : []),
      ...(!listAt && resource?.declaration
        ? [
            {
              at: resource.declaration.file.at(resource.declaration),
              note: `${resource.name} has no ${LIST_METHOD}() []string`,
            },
          ]
        : []),
      ...(pin ? [{ at: pin.at, note: "this version ignores the list" }] : []),
    ],
  };
}

/** The custom resource's type, if the repository declares it and it is no interface. */
function resourceOf({ args: [, prototype] }: Call, place: Place): NamedType | undefined {
  const { source } = prototype ? itemOf(prototype, place) : {};
  const type = source && typeOf(source.place.file, source.expression);
  return type?.kind === "named" && type.declaration && type.declaration.type.kind !== "interfaceType"
    ? type
    : undefined;
}

/** Whether the applier is the ApplySet one: on every run (`tracks`), or on some. */
function applierOf(options: readonly LibraryCall[], { file }: GoFunction) {
  const given = options.filter(({ name }) => name === "WithApplier");
  const last = given.findLastIndex(({ item }) => !item.conditional);
  const appliers = given.slice(Math.max(0, last)).flatMap((option) => option.argument() ?? []);
  const names = appliers.map((item) => libraryCall(`${DECLARATIVE}/pkg/applier`, item)?.name);
  const isApplySet = (name: string | undefined) => name === "NewApplySetApplier";
  const unresolved = appliers.find((_, index) => names[index] === undefined);
  return {
    tracks: last !== -1 && names.every(isApplySet),
    mayTrack: names.some(isApplySet) || (last === -1 && buildsWithApplySet(file)),
    unresolved: unresolved && `the applier ${displayText(unresolved.text)}`,
  };
}

/** An option that we can't follow to its `Init`. */
function unplacedSite(func: GoFunction, at: Location): PruneSite {
  return {
    form: "reconciler",
    subject: func.receiver ?? func.name,
    key: "",
    at,
    live: true,
    scope: { by: [], always: [], isMissing: false },
    list: { state: "absent", entries: [] },
    opaque: { what: `the Init call that gets ${PRUNE_OPTION}`, onlyScriptArguments: false },
  };
}
