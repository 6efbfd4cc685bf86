import type { Location } from "./finding.js";

/** The code of one module that hands other people's Services to wrangler, and takes cert-manager out of their way. */
export interface CertPatch {
  readonly module: string;
  /** Where wrangler's annotation is written. */
  readonly adds: readonly [PatchSite, ...PatchSite[]];
  /** Where an inject annotation is deleted, or Certificates are dropped. */
  readonly removals: readonly Removal[];
  /** Where the switches are tested on which those sites may depend. */
  readonly tests: readonly SwitchTest[];
  /** Where an add reads a Certificate, which shows that it converts manifests that use cert-manager. */
  readonly readsCertificate: Location | undefined;
  /** Where the module restarts pods. */
  readonly rollout: Location | undefined;
  /** Other conditions that involve several feature gates, and so may rule out some of their combinations. */
  readonly gateRelations: readonly { readonly gates: readonly string[]; readonly at: Location }[];
  /** Some function that matters could not be parsed, so no absence is proven. */
  readonly incomplete: boolean;
}

export interface PatchSite {
  /** The name of its function. */
  readonly name: string;
  readonly at: Location;
  /** It can run under any one of these. Tests of the objects being converted are left out. */
  readonly when: readonly SwitchStates[];
}

export interface Removal extends PatchSite {
  /** If not, it only deletes an inject annotation. */
  readonly dropsCertificates: boolean;
}

/** Something that is either on or off while the program runs. */
export interface Switch {
  /** The same in every test of the same thing. */
  readonly id: string;
  readonly name: string;
  readonly kind: "gate" | "setting" | "unresolved";
}

/** Whether each switch is on, by its id. One that is left out may be either. */
export type SwitchStates = ReadonlyMap<string, boolean>;

export interface SwitchTest extends Switch {
  readonly at: Location;
  /** Identifies the function that holds the test. */
  readonly testedIn: string;
}
