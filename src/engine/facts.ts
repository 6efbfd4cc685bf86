import { certPatchFrontEnds, certSetupFrontEnds } from "../facts/certs/index.js";
import { findControllers } from "../facts/controllers/index.js";
import { findFinalizerUses } from "../facts/finalizer/index.js";
import { findInstalls } from "../facts/installs/index.js";
import { findPrograms, findWebhookRoutes } from "../facts/managers/index.js";
import { reconcilerFrontEnds } from "../facts/pause/index.js";
import { pruneSiteFrontEnds } from "../facts/prune/index.js";
import { findAccessLists, findGeneratedRoles, findManagerInstalls } from "../facts/rbac/index.js";
import { findResources } from "../facts/resources/index.js";
import { findOwnKinds, findReconciledKinds, findSchemeUses, findWiredInstalls } from "../facts/wiring/index.js";
import { remember, type FactName, type Facts } from "../model/index.js";
import type { RecordingScan } from "./scan.js";

type FrontEnds<Name extends FactName> = readonly ((
  scan: RecordingScan,
  installMarkers?: readonly string[],
) => Facts[Name] | Promise<Facts[Name]>)[];

/** Where each fact comes from. Front ends that build on one another share their work through `perScan`. */
const FRONT_ENDS: { readonly [Name in FactName]: FrontEnds<Name> } = {
  controllers: [findControllers],
  programs: [findPrograms],
  resources: [findResources],
  reconcilers: reconcilerFrontEnds,
  installs: [findInstalls],
  certSetups: certSetupFrontEnds,
  certPatches: certPatchFrontEnds,
  pruneSites: pruneSiteFrontEnds,
  finalizerUses: [findFinalizerUses],
  managerInstalls: [findManagerInstalls],
  generatedRoles: [findGeneratedRoles],
  accessLists: [findAccessLists],
  webhookRoutes: [findWebhookRoutes],
  wiredInstalls: [findWiredInstalls],
  ownKinds: [findOwnKinds],
  reconciledKinds: [findReconciledKinds],
  schemeUses: [findSchemeUses],
  pastLimit: [(scan) => scan.pastLimit],
};

/** Computes each fact of one scan when it is first needed. The files of a fact that nobody needs are not even read. */
export class FactCollector {
  readonly #collected = new Map<string, Promise<unknown[]>>();

  constructor(readonly scan: RecordingScan) {}

  /** The needed facts. Reading any other throws, since an empty list in its place would be a silent pass. */
  async collect(needs: readonly FactName[], installMarkers?: readonly string[]): Promise<Facts> {
    const facts = {};
    for (const name of Object.keys(FRONT_ENDS) as FactName[]) {
      // Each family has its own list of installs. Those on several lists are still rendered once.
      const key = name === "installs" ? JSON.stringify([name, installMarkers]) : name;
      const property = needs.includes(name)
        ? { value: await remember(this.#collected, key, () => this.#run(name, installMarkers)), enumerable: true }
        : { get: () => refuse(name) };
      Object.defineProperty(facts, name, property);
    }
    return facts as Facts;
  }

  async #run(name: FactName, installMarkers?: readonly string[]): Promise<unknown[]> {
    const found: (readonly unknown[])[] = [];
    for (const frontEnd of FRONT_ENDS[name]) found.push(await frontEnd(this.scan, installMarkers));
    return found.flat();
  }
}

function refuse(name: FactName): never {
  throw new ReferenceError(`a rule reads the fact "${name}", which neither it nor its family lists under \`needs\``);
}
