// The own kinds that each program reconciles, and so needs the CRDs of.
import { loadGo, type GoProgram } from "../../lang/go/index.js";
import {
  groupBy,
  groupKindOf,
  nameOfProgram,
  once,
  type Location,
  type Manager,
  type OwnKind,
  type Program,
  type ReconciledKinds,
  type Scan,
} from "../../model/index.js";
import { reachOf, requestsOf } from "./programs.js";

const EMBEDS_CRDS = /\/\/go:embed .*crd/i;
const WRITES = /\.(Create|Apply)\w*\(|\bclient\.Apply\b|ApplyPatchType/;

/** A subcommand that runs a manager counts as a program of its own. */
export function reconciledKindsOf(
  scan: Scan,
  programs: readonly Program[],
  ownKinds: readonly OwnKind[],
): ReconciledKinds[] {
  const go = loadGo(scan);
  const kinds = new Map(ownKinds.map((kind) => [groupKindOf(kind), kind]));
  return programs.flatMap((program) => {
    const commands = groupBy(program.managers.items, (manager) => nameOfProgram(program, manager));
    const createsCrdsAt = once(() => crdCreationIn(go, program));
    return [...commands].map(([name, managers]) => ({
      program: name,
      controllers: managers.flatMap((manager) => controllersOf(manager, kinds)),
      createsCrdsAt,
    }));
  });
}

function controllersOf(manager: Manager, kinds: ReadonlyMap<string, OwnKind>): ReconciledKinds["controllers"] {
  const followed = manager.controllers.items.flatMap((controller) => {
    const primaries = controller.watches.items.filter(({ role }) => role === "for");
    return primaries.map(({ kind, at }) => ({ kind, at, isAlways: primaries.length === 1 && controller.isCertain() }));
  });
  // A reconciler that comes from a library is not among the controllers, but its watch is the manager's.
  const others = manager
    .apiCalls()
    .items.filter(({ helper, at }) => helper === "For" && !followed.some((each) => each.at === at));
  const unfollowed = others.map((watch) => {
    // There are several if the setup chooses between them.
    const isSole = others.every((other) => other === watch || other.at !== watch.at);
    return { kind: watch.kind, at: watch.at, isAlways: isSole && watch.isCertain() };
  });
  return [...followed, ...unfollowed].flatMap(({ kind, ...rest }) => {
    const own = kind && kinds.get(groupKindOf(kind));
    return own ? [{ kind: own, ...rest }] : [];
  });
}

/** Any hint will do, since a CRD is often created as an unstructured object, or by a library. */
function crdCreationIn(go: GoProgram, program: Program): Location | undefined {
  const isCrd = (name = "") => /^customresourcedefinitions?$/i.test(name);
  const request = requestsOf(program).find(({ verb, kind }) => verb === "create" && isCrd(kind?.name));
  const reach = reachOf(go, program);
  if (request || !reach) return request?.at;

  const embedder = reach.program.packages
    .flatMap(({ files }) => files)
    .find(({ source }) => source.mentions("go:embed") && source.mentions(EMBEDS_CRDS));
  if (embedder) return embedder.at({ line: embedder.source.lineAt(embedder.source.text.search(EMBEDS_CRDS)) });

  const creator = [
    ...reach.codeMentioning("ustomResourceDefinition").filter((code) => code.kind === "func" && code.mentions(WRITES)),
    ...reach
      .codeMentioning("CRD")
      .filter((code) => code.kind === "func" && code.mentions(/\b(Install|Create|Apply|Ensure)CRDs?\(/i)),
  ].find((code) => reach.has(code));
  return creator?.file.at(creator);
}
