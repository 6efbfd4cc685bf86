import { readAppFile } from "../setup/manifest.js";
import { problem, warning, type Diagnosis } from "./diagnosis.js";

/** What the App asks for, or what an installation has granted. */
export interface Access {
  readonly permissions?: Readonly<Record<string, string | undefined>>;
  readonly events?: readonly string[];
}

const LEVELS = [undefined, "read", "write", "admin"];

/** What fails without each permission. GitHub grants `metadata` with any other. */
const WITHOUT_PERMISSION: Readonly<Record<string, string>> = {
  checks: "no check can be reported",
  contents: "no code can be read",
  issues: "labels that a repository lacks can't be created",
  merge_queues: "a merge queue would wait for the check for ever",
  pull_requests: "no comment or label can be written",
};

/** One need of app.yml that is not met. */
export interface Gap {
  /** Such as "the permission checks: write". */
  readonly name: string;
  readonly consequence: string;
  readonly isOptional: boolean;
}

export function gapsIn({ permissions = {}, events }: Access): Gap[] {
  const needs = readAppFile();
  const lackingPermissions = Object.entries(needs.default_permissions)
    .filter(([name, level]) => name in WITHOUT_PERMISSION && LEVELS.indexOf(permissions[name]) < LEVELS.indexOf(level))
    .map(([name, level]) => ({
      name: `the permission ${name}: ${level}`,
      consequence: WITHOUT_PERMISSION[name] ?? "",
      isOptional: name === "merge_queues",
    }));
  // An App that may write checks gets their events without asking.
  const lackingEvents = needs.default_events
    .filter((event) => events && !events.includes(event) && !event.startsWith("check_"))
    .map((event) => ({ name: `the event ${event}`, consequence: "such changes wait for a resync", isOptional: false }));
  return [...lackingPermissions, ...lackingEvents];
}

export function diagnoseGap(subject: string, { name, consequence, isOptional }: Gap, cure: string): Diagnosis {
  return (isOptional ? warning : problem)(`${subject} lacks ${name}, so ${consequence}.`, cure);
}
