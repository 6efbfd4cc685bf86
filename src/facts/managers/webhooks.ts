// Finds every webhook that the Go code sets up, and whether a program gets there.
import { lastName, loadGo, someNode, walk, type Call, type GoProgram, type GoType } from "../../lang/go/index.js";
import { isAbstract } from "../../lang/go/interpret/index.js";
import {
  once,
  perScan,
  UNKNOWN,
  type Kind,
  type Location,
  type Unresolved,
  type WebhookRoute,
} from "../../model/index.js";
import { attempt, CONTROLLER_RUNTIME, kindOf } from "../controllers/go/index.js";
import { isShipped } from "../installs/scope.js";
import { findAllMains } from "./mains.js";
import { bodyOf, codeIn, reachFrom, usersOf, type Code, type Reach } from "./reach.js";
import { WebhookObserver, type Chain, type HandOver } from "./webhook-observer.js";
import { pathsOf, type RoutePath } from "./webhook-paths.js";

const SETUP_MARKERS = ["WebhookManagedBy", "GetWebhookServer", ".Register(", "ebhook.NewServer", "ebhook.Server"];
/** Most programs only make the server their health check, and most calls of `Register` fill a scheme. */
const SETS_UP =
  /WebhookManagedBy|GetWebhookServer(?!\(\)\.StartedChecker)|(?<!Builder|Registry)\.Register\(|ebhook\.(New)?Server/;
const MAX_CALLER_LEVELS = 3;

export const surveyWebhooks = perScan((scan) => new WebhookSurvey(loadGo(scan)));

/**
 * Each setup function is followed by itself, and not from `main`: one that nothing calls must be found too, and
 * one that is called through a registry of callbacks must not pass for dead.
 */
export class WebhookSurvey {
  readonly #programs = once(() => findAllMains(this.go).map(reachFrom));
  readonly #imported = once(() => new Set(this.#programs().flatMap(({ program }) => program.packages)));

  constructor(readonly go: GoProgram) {}

  readonly routes = once(() => this.go.scan.reuse(["webhooks"], () => this.#findRoutes()));

  /** Why the path of a webhook may be served although no route serves it. `kinds` are those that it is for. */
  mayServe(webhook: { path: string; at: Location }, kinds: readonly Kind[]): Unresolved | undefined {
    const because = (reason: string, at: Location): Unresolved => ({ at, reason, mayHide: ["call"] });
    const programs = this.#programs();
    // The repository is then a library, and its users' programs call its setup functions.
    if (!programs.some((each) => each.createsManager())) return because("no program creates a manager", webhook.at);

    const unresolved = this.routes().find(({ isReached, path }) => isReached && path === UNKNOWN);
    if (unresolved) return because("a webhook is set up whose type or path can't be resolved", unresolved.at);

    const [holder] = programs.flatMap((program) =>
      program.codeMentioning(webhook.path).filter((code) => holdsString(code, webhook.path) && program.has(code)),
    );
    if (holder) return because("a program holds its path as a string", holder.file.at(holder));

    const handOver = this.#handOvers().find(({ types }) => types.some((type) => mayStandFor(type, kinds)));
    return handOver && because(`${handOver.name} is given the manager, and may serve it`, handOver.at);
  }

  #findRoutes(): WebhookRoute[] {
    const homes = this.#homes();
    return [...homes].flatMap((home) => {
      const observer = this.#follow([home]);
      if (!observer) return [this.#route([home], { path: UNKNOWN })];
      // A helper that is a home too is followed by itself.
      const sites = observer.sites.filter((site) => !site.home || site.home === home || !homes.has(site.home));
      const calls = new Set([...sites.flatMap(({ syntax }) => syntax ?? []), ...setupCallsIn(home)]);
      return [...calls].flatMap((call) => this.#routesFrom([home], call, sites));
    });
  }

  #homes(): Set<Code> {
    const files = this.go
      .allFilesMentioning(SETUP_MARKERS, { generated: true })
      .filter(({ source }) => source.mentions(CONTROLLER_RUNTIME) || source.mentions("GetWebhookServer"))
      .filter((file) => isShipped(file.path) || this.#imported().has(file.package));
    const marked = files.flatMap((file) => SETUP_MARKERS.flatMap((marker) => codeIn(file, marker)));
    return new Set(marked.filter((code) => code.kind !== "func" || code.mentions(SETS_UP)));
  }

  /** A helper may get its type or its path from its callers, and then each of them is followed in its place. */
  #routesFrom(chain: Chain, call: Call, sites = this.#follow(chain)?.sites ?? []): WebhookRoute[] {
    const [start] = chain;
    const mains = this.#programsWith(chain).map(({ program }) => program.main);
    const modules = (mains.length > 0 ? mains : [start]).map(({ file }) => file.package.module);
    const own = sites.filter(({ syntax }) => syntax === call);
    const at = own[0]?.at;
    const paths = own.map((site) => pathsOf(site, modules));
    if (paths.length > 0 && paths.every((each) => each !== undefined)) {
      return paths.flat().map((path) => this.#route(chain, path, at));
    }

    const packages = new Set([start.file.package, ...this.#imported()]);
    const users = chain.length > MAX_CALLER_LEVELS ? [] : [...usersOf(start, packages)];
    const routes = users.flatMap((user) => (chain.includes(user) ? [] : this.#routesFrom([user, ...chain], call)));
    const isCalledOtherwise = mains.length > 0 && !routes.some(({ isReached }) => isReached);
    return isCalledOtherwise ? [...routes, this.#route(chain, { path: UNKNOWN }, at)] : routes;
  }

  #route(chain: Chain, path: RoutePath, at?: Location): WebhookRoute {
    const [start] = chain;
    const name = start.kind === "func" && start.receiver ? `${start.receiver}.${start.name}` : start.name;
    const setup = { name, at: start.file.at(start) };
    return { ...path, at: at ?? setup.at, setup, isReached: this.#programsWith(chain).length > 0 };
  }

  #programsWith(chain: Chain): Reach[] {
    return this.#programs().filter((program) => chain.every((code) => program.has(code)));
  }

  /** Undefined if the code can't be parsed or is past a limit. */
  #follow(chain: Chain): WebhookObserver | undefined {
    const [start] = chain;
    if (start.kind === "func" && !start.syntax) return undefined;
    const observer = new WebhookObserver(chain);
    const { limit } = attempt(() => observer.follow(start));
    if (limit) this.go.scan.skip(start.file.path, `holds ${start.name}, and ${limit}`);
    return limit ? undefined : observer;
  }

  readonly #handOvers = once((): HandOver[] => {
    const holders = this.#programs()
      .flatMap((program) => program.codeMentioning("Manager"))
      .filter((code) => code.file.source.mentions(CONTROLLER_RUNTIME))
      .filter((code) => code.kind !== "func" || code.mentions(/\.(New)?Manager\b/));
    return [...new Set(holders)].flatMap((code) => {
      const handOvers = this.#follow([code])?.handOvers ?? [];
      return handOvers.length > 0 && this.#programsWith([code]).length > 0 ? handOvers : [];
    });
  });
}

/** With those that a run does not get to, as behind a constant that is false. */
function setupCallsIn(code: Code): Call[] {
  const calls: Call[] = [];
  walk(bodyOf(code), (node) => {
    if (node.kind !== "call") return;
    const isBuilder = /^(New)?WebhookManagedBy$/.test(lastName(node.callee) ?? "");
    const server = node.callee.kind === "selector" && node.callee.name === "Register" ? node.callee.operand : undefined;
    if (isBuilder || (server?.kind === "call" && lastName(server.callee) === "GetWebhookServer")) calls.push(node);
  });
  return calls;
}

/** A pattern of `http.ServeMux` may start with a method. */
function holdsString(code: Code, path: string): boolean {
  return someNode(bodyOf(code), (node) => node.kind === "string" && node.value.replace(/^POST /, "") === path);
}

/** An object of one of the kinds or of any, or something with a method that sets webhooks up. */
function mayStandFor(type: GoType, kinds: readonly Kind[]): boolean {
  if (type.kind !== "named") return false;
  const kind = kindOf(type);
  if (kinds.some(({ group, name }) => group === kind?.group && name === kind.name)) return true;
  if (!type.declaration) return type.name === "Object" && isAbstract(type);
  if (kind?.version !== undefined) return false;
  return type.declaration.file.package.files.some((file) =>
    codeIn(file, "WebhookManagedBy").some((code) => code.kind === "func" && code.receiver === type.name),
  );
}
