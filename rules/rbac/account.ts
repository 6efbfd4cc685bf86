import {
  count,
  listed,
  spellResource,
  type CheckedSubject,
  type Facts,
  type GeneratedRole,
  type ManagerInstall,
  type Need,
  type OwnResource,
  type InstalledWorkload,
  type WorkloadCode,
} from "../../src/model/index.js";
import { violationsIn } from "./marker.js";
import { accessFor, isFault, refusalsOf } from "./shortfalls.js";

type Verdict = Pick<CheckedSubject, "state" | "why">;

/** One entry for each workload of each install, and one for each generated role. */
export function* account({ managerInstalls, generatedRoles, resources }: Facts): Iterable<CheckedSubject> {
  for (const install of managerInstalls) {
    const { name, at, unread, workloads } = install;
    const entry = { kind: "workload", path: at.path, line: at.line } as const;
    if (unread && workloads.length === 0) {
      yield { ...entry, key: name, subject: name, state: "unknown", why: `the install ${unread.reason}` };
    }
    for (const workload of workloads) {
      const verdict = verdictOn(workload, install, managerInstalls);
      yield { ...entry, key: `${name} ${workload.writtenName}`, subject: `${name}:${workload.name}`, ...verdict };
    }
  }
  for (const role of generatedRoles) {
    const { name, at } = role;
    yield {
      kind: "generated-role",
      key: name,
      subject: name,
      path: at.path,
      line: at.line,
      ...verdictOnRole(role, resources),
    };
  }
}

function verdictOn(workload: InstalledWorkload, install: ManagerInstall, all: readonly ManagerInstall[]): Verdict {
  const { code, grants } = workload;
  if ("state" in code) return code;
  const runs = `it runs ${listed(code.mains.map(({ path }) => path))}`;
  const refusals = refusalsOf(workload, install, all);
  const faults = refusals.filter(isFault);
  if (faults.length > 0)
    return { state: "violates", why: `${runs}, and lacks access to ${subjectsOf(faults.map(({ need }) => need))}` };

  const doubt = doubtAbout(code, workload);
  if (doubt) return { state: "unknown", why: doubt };
  const granted = code.needs.filter((need) => accessFor(need, grants) === "granted");
  const optional = code.needs.filter((need) => accessFor(need, grants) !== "granted");
  const resources = count(new Set(granted.map(spellResource)).size, "resource");
  const rest = optional.length > 0 ? `; under other settings it also needs ${subjectsOf(optional)}` : "";
  return { state: "conforms", why: `${runs}, whose requests on ${resources} are granted${rest}` };
}

function doubtAbout({ needs, unresolved }: WorkloadCode, { grants }: InstalledWorkload): string | undefined {
  for (const need of needs) {
    const access = accessFor(need, grants);
    const { at, verb } = need.call;
    const request = `the ${verb} of ${spellResource(need)} at ${at.path}:${at.line}`;
    if (need.certainty === "untraced" && access !== "granted")
      return `${request} is not granted, and its client can't be traced`;
    if (need.certainty !== "certain" || access !== "unknown") continue;
    const gap = grants.unresolved.find(({ mayGrant }) => need.requests.some((each) => mayGrant?.(each)));
    return `${request} is not seen to be granted, and the install ${gap?.reason ?? "is not fully known"}`;
  }
  const [gap] = unresolved;
  return gap && `the requests that were traced are granted, but ${gap.reason} (${gap.at.path}:${gap.at.line})`;
}

function subjectsOf(needs: readonly Need[]): string {
  return listed([...new Set(needs.map(spellResource))]);
}

function verdictOnRole(role: GeneratedRole, own: readonly OwnResource[]): Verdict {
  const subjects = new Set([...violationsIn(role, own)].map(({ subject }) => subject));
  if (subjects.size > 0) return { state: "violates", why: `its markers grant nothing for ${listed([...subjects])}` };
  const [gap] = role.grants.unresolved;
  if (gap) return { state: "unknown", why: `its file ${gap.reason}` };
  return { state: "conforms", why: `it has what its ${count(role.markers.length, "marker")} ask for` };
}
