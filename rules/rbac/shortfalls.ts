// What workloads need and are not granted.
import {
  accessTo,
  codeOf,
  remember,
  spellResource,
  type AccessRequest,
  type Grants,
  type ManagerInstall,
  type Need,
  type InstalledWorkload,
} from "../../src/model/index.js";

/** A request that one workload's grants are proven to refuse. */
export interface Refusal {
  readonly install: ManagerInstall;
  readonly workload: InstalledWorkload;
  readonly need: Need;
  readonly request: AccessRequest;
}

/** The refusals that make one finding. The first is of the first call. */
export interface Shortfall {
  readonly key: string;
  readonly subject: string;
  readonly refusals: readonly [Refusal, ...Refusal[]];
  /** All that the same workloads lack on this subject, so that one edit can mend it. */
  readonly verbs: readonly string[];
  /** Another install of the same code that has the grant. The fault is then this one's role. */
  readonly grantedBy?: ManagerInstall;
}

export function accessFor({ requests, alternative }: Need, grants: Grants): ReturnType<typeof accessTo> {
  const answers = requests.map((request) => accessTo(grants, request));
  const other = alternative ? accessTo(grants, alternative) : "missing";
  if (other === "granted" || answers.every((answer) => answer === "granted")) return "granted";
  return other === "missing" && answers.includes("missing") ? "missing" : "unknown";
}

/** Without those that an overlay of the install repairs. */
export function refusalsOf(
  workload: InstalledWorkload,
  install: ManagerInstall,
  all: readonly ManagerInstall[],
): Refusal[] {
  const { grants } = workload;
  const overlays = all.filter(({ name }) => install.includedBy.includes(name));
  return (codeOf(workload)?.needs ?? [])
    .filter((need) => need.certainty === "certain" && accessFor(need, grants) === "missing")
    .filter((need) => !overlays.some((overlay) => grantsToSameCode(overlay, workload, need)))
    .flatMap((need) =>
      need.requests
        .filter((request) => accessTo(grants, request) === "missing")
        .map((request) => ({ install, workload, need, request })),
    );
}

/** A role with no grant on any finalizers is not meant for the clusters that enforce them. */
export function isFault({ need, workload }: Refusal): boolean {
  const hasFinalizers = workload.grants.items.some(({ resources }) =>
    resources.some((each) => each.endsWith("/finalizers")),
  );
  return need.cause !== "owner-reference" || hasFinalizers;
}

function grantsToSameCode({ workloads }: ManagerInstall, workload: InstalledWorkload, need: Need): boolean {
  const key = codeOf(workload)?.key;
  return workloads.some((other) => codeOf(other)?.key === key && accessFor(need, other.grants) === "granted");
}

export function shortfallsIn(installs: readonly ManagerInstall[], isWanted: (need: Need) => boolean): Shortfall[] {
  const refusals = installs
    .flatMap((install) => install.workloads.flatMap((workload) => refusalsOf(workload, install, installs)))
    .filter(({ need }) => isWanted(need));

  const groups = new Map<string, Omit<Shortfall, "refusals" | "verbs"> & { refusals: Refusal[] }>();
  for (const refusal of refusals) {
    const { install, workload, need, request } = refusal;
    const subject = spellResource(need);
    const grantedBy = installs.find((other) => other !== install && grantsToSameCode(other, workload, need));
    // A cache needs both, and either one is the same fault.
    const verb = request.verb === "watch" ? "list" : request.verb;
    const key = [subject, verb, ...(grantedBy ? [workload.writtenName] : [])].join(" ");
    const place = grantedBy ? workload.grants.items[0]?.at.path : "";
    const identity = JSON.stringify([key, codeOf(workload)?.key, place]);
    remember(groups, identity, () => ({ key, subject, grantedBy, refusals: [] })).refusals.push(refusal);
  }

  return [...groups.values()].flatMap(({ refusals: [first, ...others], ...group }) => {
    if (!first) return [];
    const related = refusals.filter(
      ({ workload, need }) => workload === first.workload && spellResource(need) === group.subject,
    );
    return { ...group, refusals: [first, ...others], verbs: [...new Set(related.map(({ request }) => request.verb))] };
  });
}
