// What the repository's programs set up when they start.
import type { ApiCall, ConfigOrigin, Controller, ImpliedCall } from "./controller.js";
import type { Location } from "./finding.js";
import type { Found } from "./found.js";
import type { Kind } from "./kind.js";
import type { Scheme } from "./scheme.js";

/** A `main` package whose code, or that of a package it imports, creates a manager. */
export interface Program {
  /** Empty at the top of the repository. */
  readonly folder: string;
  /** Its `main` function. */
  readonly at: Location;
  /** What start-up could not follow is in `unresolved`, and may hide any part of any of them too. */
  readonly managers: Found<Manager>;
  /** A limit ended its start-up, so none of its managers is listed. */
  readonly isCutShort?: boolean;
}

/** Something that start-up does on at least one of its paths. */
export interface AtStartUp {
  /**
   * Whether every start that gets as far as running a manager does it. A container's arguments decide the
   * boolean flags. Without them, and behind any other condition than an error check, it is not certain.
   */
  isCertain(args?: readonly string[]): boolean;
  /** False if those arguments switch it off. */
  isPossible(args: readonly string[]): boolean;
}

/** What a program sets up around one call of `NewManager`. */
export interface Manager extends AtStartUp {
  /** Its place among its program's managers. */
  readonly id: number;
  readonly at: Location;
  /** The cobra subcommand that creates it, such as `["controller", "start"]`. Empty for the program itself. */
  readonly command: readonly string[];
  /** Whether a container's arguments choose that command, and no other. */
  isChosenBy(args: readonly string[]): boolean;
  readonly cluster: ConfigOrigin;
  /** False if a call of its later code is behind a field that those arguments switch off. */
  mayMake(call: ApiCall, args: readonly string[]): boolean;
  /** Its options are resolved, and limit its cache to no namespace. */
  readonly cachesAllNamespaces: boolean;
  /** Each as this program builds it, so that its clients can be traced. */
  readonly controllers: Found<Controller & AtStartUp>;
  readonly indexes: readonly FieldIndex[];
  readonly scheme: Scheme;
  /** The types that start-up gives to its webhook builder. The paths that come of them are `WebhookRoute`s. */
  readonly webhookKinds: readonly { readonly kind: Kind; readonly at: Location }[];
  /** All that it does outside its reconcilers. Both are computed when first asked for. */
  apiCalls(): Found<ApiCall & ManagerCall>;
  impliedCalls(): readonly (ImpliedCall & ManagerCall)[];
}

export interface FieldIndex extends AtStartUp {
  readonly kind?: Kind;
  readonly field?: string;
  readonly at: Location;
}

export interface ManagerCall extends AtStartUp {
  /**
   * `start-up` has the watches, the indexes and leader election too. The others are code that the manager calls
   * later, and are as certain as their registration, whatever conditions they hold.
   */
  readonly during: "start-up" | "event-handler" | "runnable" | "webhook";
}

/** What messages call a program: the file of its `main`, and any subcommand. */
export function nameOfProgram({ at }: Program, manager?: Manager): string {
  return [at.path, ...(manager?.command ?? [])].join(" ");
}
