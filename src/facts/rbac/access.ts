// Lists the verbs that each controller of the product uses, and those that each of its installs grants.
import {
  kindKey,
  nameOfProgram,
  readable,
  resourceOf,
  spellLocation,
  type AccessList,
  type ApiCall,
  type Controller,
  type Grant,
  type Install,
  type Manager,
  type OwnResource,
  type Permission,
  type Program,
  type Scan,
} from "../../model/index.js";
import { findControllers } from "../controllers/index.js";
import { isShipped } from "../installs/scope.js";
import { findPrograms } from "../managers/index.js";
import { findResources } from "../resources/index.js";
import { findProductInstalls, workloadsOf } from "./installs.js";

type Request = Pick<ApiCall, "verb" | "kind" | "subresource" | "at">;

export async function listAccess(scan: Scan): Promise<AccessList[]> {
  const programs = await findPrograms(scan);
  const started = programs.flatMap(({ managers }) => managers.items.flatMap(({ controllers }) => controllers.items));
  // Start-up has traced the clients of those that it reaches, and the rules have followed them already.
  const startedAt = new Set(started.map(({ at }) => spellLocation(at)));
  const others = (await findControllers(scan)).filter(
    ({ at }) => isShipped(at.path) && !startedAt.has(spellLocation(at)),
  );
  if (programs.length + others.length === 0) return [];

  const resources = await findResources(scan);
  return [
    ...[...started, ...others].map((controller) => listOfController(controller, resources)),
    ...programs.flatMap((program) => program.managers.items.map((each) => listOfManager(each, program, resources))),
    ...(await findProductInstalls(scan)).map(listOfInstall),
  ];
}

function listOfController(controller: Controller, resources: readonly OwnResource[]): AccessList {
  const { name, at, kind, watches } = controller;
  const calls = controller.apiCalls();
  const watched = watches.items.map((watch): Request => ({ ...watch, verb: "watch" }));
  return {
    holder: "controller",
    name,
    path: at.path,
    kind: kind && kindKey(kind),
    permissions: permissionsOf([...calls.items, ...watched], resources),
    gaps: [...calls.unresolved, ...watches.unresolved].map(({ reason }) => reason),
  };
}

/** Its webhooks, runnables and event handlers, under the name of its program. Its watches are its controllers'. */
function listOfManager(manager: Manager, program: Program, resources: readonly OwnResource[]): AccessList {
  const { items, unresolved } = manager.apiCalls();
  const own = items.filter(({ verb }) => verb !== "watch");
  return {
    holder: "controller",
    name: nameOfProgram(program, manager),
    path: program.at.path,
    permissions: permissionsOf(own, resources),
    gaps: unresolved.map(({ reason }) => reason),
  };
}

function permissionsOf(requests: readonly Request[], resources: readonly OwnResource[]): Permission[] {
  return requests.flatMap(({ verb, kind, subresource, at }) => {
    const served = kind && resourceOf(kind, resources);
    if (!served || subresource === "") return [];
    return { verb, group: served.group, resource: subresource ? `${served.plural}/${subresource}` : served.plural, at };
  });
}

function listOfInstall(install: Install): AccessList {
  const grants = workloadsOf(install).map((workload) => install.grantsOf(workload));
  const gaps = [...install.objects.unresolved, ...grants.flatMap(({ unresolved }) => unresolved)];
  return {
    holder: "install",
    name: install.name,
    path: install.at.path,
    permissions: grants.flatMap(({ items }) => items.flatMap(permissionsIn)),
    gaps: gaps.map(({ reason }) => reason),
  };
}

function permissionsIn({ groups, resources, verbs, clusterWide, names, at }: Grant): Permission[] {
  const limits = { isNamespaced: !clusterWide, names: names?.map(readable), at };
  return groups.flatMap((group) =>
    resources.flatMap((resource) => verbs.map((verb) => ({ verb, group, resource, ...limits }))),
  );
}
