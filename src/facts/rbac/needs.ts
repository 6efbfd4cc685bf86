// From the calls of a manager's code to the requests that the API server gets for them.
import {
  nameOfProgram,
  remember,
  resourceOf,
  type AccessRequest,
  type ApiCall,
  type AtStartUp,
  type Caller,
  type ImpliedCall,
  type Need,
  type OwnResource,
  type Scan,
  type WorkloadCode,
} from "../../model/index.js";
import { grantsEventsAnywhere } from "./event-grants.js";
import type { Started } from "./pairing.js";

/** A call, with who makes it and when start-up gets to it. */
interface Site {
  readonly call: ApiCall | ImpliedCall;
  readonly caller: Caller;
  readonly when: AtStartUp;
}

/** Kubernetes lets every user ask about itself. */
const OPEN_TO_ALL = /^selfsubject\w*reviews$/;

export class Needs {
  /** A copy of another project's CRD has no Go type here. */
  readonly ownGroups: ReadonlySet<string>;
  readonly #isGrantedAnywhere = new Map<string, boolean>();

  constructor(
    readonly scan: Scan,
    readonly resources: readonly OwnResource[],
  ) {
    const typed = resources.filter(({ types }) => types.length > 0);
    this.ownGroups = new Set((typed.length > 0 ? typed : resources).map(({ group }) => group));
  }

  of(started: readonly Started[]): WorkloadCode {
    const parts = started.map((each) => ({ needs: this.#needsOf(each), unresolved: unresolvedIn(each) }));
    return {
      mains: [...new Set(started.map(({ program }) => program.at))],
      key: started.map(({ program, manager }) => [program.folder, ...manager.command].join(" ")).join(),
      needs: parts.flatMap(({ needs }) => needs),
      unresolved: parts.flatMap(({ unresolved }) => unresolved),
    };
  }

  #needsOf(started: Started): Need[] {
    const sites = sitesOf(started).filter(({ call }) => started.manager.mayMake(call, started.args));
    const needs = sites.flatMap((site) => this.#needOf(site, started) ?? []);
    // An owner that the manager's client never reads is likely another cluster's, and so is its child.
    const isRead = ({ call, certainty }: Need) => certainty !== "untraced" && /^(get|list|watch)$/.test(call.verb);
    const read = new Set(needs.filter(isRead).map(({ group, resource }) => `${group} ${resource}/finalizers`));
    return needs.filter(
      ({ cause, group, resource }) => cause !== "owner-reference" || read.has(`${group} ${resource}`),
    );
  }

  #needOf({ call, caller, when }: Site, { manager, args }: Started): Need | undefined {
    const served = call.kind && resourceOf(call.kind, this.resources);
    if (!served || call.subresource === "" || call.client === "other-cluster") return undefined;
    if (OPEN_TO_ALL.test(served.plural) || (call.manager ?? manager.id) !== manager.id) return undefined;

    const { group, plural } = served;
    const resource = call.subresource ? `${plural}/${call.subresource}` : plural;
    const cause = causeOf(call);
    const request = (verb: string, more?: Partial<AccessRequest>) => {
      return { verb, group, resource, isOwnGroup: this.ownGroups.has(group), ...more };
    };
    const isUntraced = call.client === "unknown" && cause !== "owner-reference";
    const isCertain = when.isCertain(args) || (cause === "event" && this.#lacksEverywhere(group));
    const certainty = isUntraced ? "untraced" : isCertain ? "certain" : "optional";
    const need = { group, resource, cause, certainty, call, caller } as const;

    const clusterWide = manager.cachesAllNamespaces;
    if (cause === "event") return { ...need, requests: [request(call.verb, { clusterWide })] };
    if (call.isPatchHelper || call.helper === "EnsurePausedCondition") {
      const other = call.subresource ? plural : `${plural}/status`;
      return { ...need, requests: [request("patch")], alternative: request("patch", { resource: other }) };
    }
    const mayBeCached = call.client !== "direct" && !call.subresource && /^(get|list|watch)$/.test(call.verb);
    if (!mayBeCached) return { ...need, requests: [request(call.verb)] };
    // Whichever way a `List` is served, it needs list.
    const mayBeDirect = (call.mayBypassCache === true || isUntraced) && call.verb !== "watch";
    if (mayBeDirect && call.verb === "list") return { ...need, requests: [request("list")] };
    const requests = ["list", "watch"].map((verb) => request(verb, { clusterWide }));
    return { ...need, requests, alternative: mayBeDirect ? request("get") : undefined };
  }

  /** Optional code may have an optional role. Where no role at all has its events, there is none. */
  #lacksEverywhere(group: string): boolean {
    return !remember(this.#isGrantedAnywhere, group, () => grantsEventsAnywhere(this.scan, group));
  }
}

function causeOf(call: Site["call"]): Need["cause"] {
  if ("cause" in call) return call.cause;
  return call.helper === "LeaderElection" ? "leader-election" : "call";
}

/** Without the code that the container's arguments switch off. */
function sitesOf({ program, manager, args }: Started): Site[] {
  const main = { name: nameOfProgram(program, manager), at: program.at };
  const own = [...manager.apiCalls().items, ...manager.impliedCalls()].filter((call) => call.isPossible(args));
  const controllers = manager.controllers.items.filter((controller) => controller.isPossible(args));
  const watchers = new Map(controllers.flatMap((each) => each.watches.items.map(({ at }) => [at, each])));
  return [
    ...own.map((call) => ({ call, caller: watchers.get(call.at) ?? main, when: call })),
    ...controllers.flatMap((controller) =>
      [...controller.apiCalls().items, ...controller.impliedCalls()].map((call) => ({
        call,
        caller: controller,
        when: controller,
      })),
    ),
  ];
}

function unresolvedIn({ program, manager, args }: Started): WorkloadCode["unresolved"] {
  const controllers = manager.controllers.items.filter((controller) => controller.isPossible(args));
  return [
    ...manager.controllers.unresolved,
    ...controllers.flatMap((controller) => controller.apiCalls().unresolved),
    ...manager.apiCalls().unresolved,
    ...program.managers.unresolved,
  ];
}
