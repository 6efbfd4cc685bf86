// Reconcilers of kubebuilder-declarative-pattern that are given `WithApplyPrune`.
import { loadGo, type GoFunction, type NamedType } from "../../../lang/go/index.js";
import { ObjectValue, soleAtom } from "../../../lang/go/interpret/index.js";
import type { Location, PruneSite, Scan, ScopeKind } from "../../../model/index.js";
import { buildsWithApplySet, outdatedPin } from "./declarative.js";
import { PRUNE_OPTION } from "./markers.js";
import { ReconcilerObserver, type InitCall, type Option } from "./reconciler-observer.js";
import { alwaysOptsOut, LIST_METHOD, listReturnedBy, methodOf } from "./resource-methods.js";
import { shortName } from "./words.js";

const MARKERS = [".Init(", ".InitWithName(", "Options.Begin", "Options.End", `${PRUNE_OPTION}(`];

export function reconcilerSites(scan: Scan): PruneSite[] {
  const observers = loadGo(scan)
    .functionsMentioning(MARKERS)
    .map((func) => new ReconcilerObserver(func));
  for (const observer of observers) observer.follow();
  const begin = observers.flatMap(({ globals }) => globals.Begin);
  const end = observers.flatMap(({ globals }) => globals.End);

  const sites = new Map<string, PruneSite>();
  /** Where the `WithApplyPrune` calls are that have been seen to reach an `Init`. */
  const placed = new Set<string>();
  const inits = observers.flatMap(({ root, inits }) => inits.map((init) => ({ root, init })));
  const place = ({ root, init }: (typeof inits)[number], isNew: (option: Location) => boolean) => {
    const options = [...begin, ...init.options, ...end];
    const option = options.find(({ call }) => call?.name === PRUNE_OPTION)?.call?.at;
    if (!option || !isNew(option)) return [];
    const site = siteOf(root, { ...init, options }, option);
    sites.set(`${keyOf(site.at)} ${site.key}`, site);
    return keyOf(option);
  };
  // An `Init` is judged in its own function, unless only a caller gives it the option.
  const own = inits.filter(({ root, init }) => init.func === root);
  for (const option of own.flatMap((each) => place(each, () => true))) placed.add(option);
  const isUnplaced = (option: Location) => !placed.has(keyOf(option));
  for (const option of inits.flatMap((each) => place(each, isUnplaced))) placed.add(option);

  for (const { root, pruneOptions } of observers) {
    for (const option of pruneOptions.filter(isUnplaced)) sites.set(keyOf(option), unplacedSite(root, option));
  }
  return [...sites.values()];
}

function keyOf({ path, line }: Location): string {
  return `${path}:${line}`;
}

function siteOf(root: GoFunction, init: InitCall, option: Location): PruneSite {
  const { file } = root;
  const { options, prototype } = init;
  const applier = applierOf(options, root);
  const unresolved = [...options.filter(({ call }) => !call).map(({ text }) => text), ...applier.unresolved];

  const resource = resourceOf(init);
  const method = resource ? methodOf(resource, LIST_METHOD) : "unknown";
  const list = typeof method === "object" ? listReturnedBy(method.func) : undefined;
  const live = !resource || !alwaysOptsOut(resource);
  const pin = outdatedPin(file.package.module);

  const scope: ScopeKind[] = options.some(({ call }) => call?.name === "WithLabels") ? ["selector"] : [];
  const resourceName = prototype?.syntax ? shortName(prototype.syntax) : "its resource";
  const opaque = [...new Set(unresolved), ...(method === "unknown" ? [`the methods of ${resourceName}`] : [])];
  return {
    form: "reconciler",
    subject: root.receiver ?? root.name,
    key: resource?.name ?? "",
    at: locate(root, init, option),
    live,
    scope: {
      by: applier.mayTrack ? [...scope, "applyset"] : scope,
      always: [],
      isMissing: scope.length === 0 && unresolved.length === 0,
    },
    list: {
      state: list && !list.isAlwaysEmpty ? "present" : "absent",
      entries: live && list ? list.entries : [],
      besideApplySet: applier.tracks,
      holder: resource?.name,
    },
    opaque: opaque.length > 0 ? { what: opaque.join(", "), onlyScriptArguments: false } : undefined,
    outdatedLibrary: pin?.version,
    evidence: [
      ...missingListEvidence(resource, typeof method === "object" ? method.func : undefined),
      ...(pin ? [{ at: pin.at, note: "this version ignores the list" }] : []),
    ],
  };
}

/** The option if the reconciler's own function writes it, and otherwise the `Init`. */
function locate(root: GoFunction, { func, at }: InitCall, option: Location): Location {
  if (func !== root) return option;
  const { path, line, endLine = line, statementLine } = at;
  const isOwn = option.path === path && option.line >= root.line && option.line <= endLine;
  return { path, line: isOwn ? option.line : line, statementLine };
}

function missingListEvidence(resource: NamedType | undefined, method: GoFunction | undefined) {
  if (method) {
    return [{ at: method.file.at(method), note: `${LIST_METHOD} returns nothing, which selects the default kinds` }];
  }
  const declaration = resource?.declaration;
  if (!declaration) return [];
  return [{ at: declaration.file.at(declaration), note: `${declaration.name} has no ${LIST_METHOD}() []string` }];
}

/** The custom resource's type, if the repository declares it and it is no interface. */
function resourceOf({ prototype }: InitCall): NamedType | undefined {
  const object = soleAtom(prototype?.value);
  const type = object instanceof ObjectValue ? object.type : undefined;
  const isConcrete = type?.kind === "named" && type.declaration && type.declaration.type.kind !== "interfaceType";
  return isConcrete ? type : undefined;
}

/** Whether the applier is the ApplySet one: on every run (`tracks`), or on some. */
function applierOf(options: readonly Option[], { file }: GoFunction) {
  const given = options.filter(({ call }) => call?.name === "WithApplier");
  const last = given.findLastIndex(({ isConditional }) => !isConditional);
  const appliers = given.slice(Math.max(0, last)).flatMap((option) => option.appliers);
  const isApplySet = ({ call }: Option) => call?.name === "NewApplySetApplier";
  return {
    tracks: last !== -1 && appliers.every(isApplySet),
    mayTrack: appliers.some(isApplySet) || (last === -1 && buildsWithApplySet(file)),
    unresolved: appliers.filter(({ call }) => !call).map(({ text }) => `the applier ${text}`),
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
