// The approval workflow as pure functions: no clock, no network, and nothing that knows GitHub's API.
export { decide, type Decision, type CheckedCommand } from "./decide.js";
export type { Access, ApprovalFacts } from "./facts.js";
export { type Ownership, ownershipOf, ownersPathsFor } from "./ownership.js";
export { OwnersTooCostly } from "./patterns.js";
export { type Command, commandsOf, isOneShot, type Statement } from "./statement.js";
