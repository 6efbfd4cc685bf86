// Which cluster a client of client-node writes to.
import { fileOf, nameOf, stringOf, unknown, type Call, type Value } from "../../../lang/typescript/index.js";
import { remember } from "../../../model/index.js";

/** Equal ones are taken for the same cluster. Different ones may be the same too. */
export type Cluster = Value | string;

/** The words of a client's name that say which API it serves, and nothing of where. */
const API_WORD =
  /^(this|k8s?|kube(rnetes)?|apis?|clients?|v\d\w*|core|apps|custom|objects?|crds?|resources?|admission(registration)?|(api)?(extensions|registration)|networking|rbac|authorization|batch|policy)$/;

/** The methods of a KubeConfig that may point it at another cluster. */
const RETARGETS = /^(setCurrentContext|mergeConfig|loadFrom\w+)$/;
const CONTEXT_ASSIGNMENT = /\.currentContext *=(?!=)/;

/** Follows KubeConfigs. A client keeps the cluster that its config pointed at when the client was made. */
export class Clusters {
  /** For each config that has been pointed somewhere, what stands for that cluster. */
  readonly #current = new Map<Value, Cluster>();
  /** Going back to a context of the same name leads to the same cluster. */
  readonly #contexts = new Map<Value, Map<Value | string, Cluster>>();
  readonly #ofClient = new Map<Value, Cluster>();

  observe(call: Call, result: Value): void {
    const { callee, args } = call;
    if (callee.type !== "member") return;
    if (callee.name === "setCurrentContext" && args[0]) {
      const contexts = remember(this.#contexts, callee.of, () => new Map<Value | string, Cluster>());
      this.#current.set(callee.of, remember(contexts, stringOf(args[0]) ?? args[0], unknown));
    } else if (RETARGETS.test(callee.name)) {
      this.#contexts.delete(callee.of);
      this.#current.set(callee.of, unknown());
    } else if (callee.name === "makeApiClient") {
      // KubernetesObjectApi takes the config, and the other APIs are given to it.
      const config = callee.of.type === "member" && callee.of.name === "KubernetesObjectApi" ? args[0] : callee.of;
      // An assignment is no call, so we can't tell which clients were made before it.
      const mayBeReassigned = fileOf(call.node).mentions(CONTEXT_ASSIGNMENT);
      if (config) this.#ofClient.set(result, mayBeReassigned ? result : (this.#current.get(config) ?? config));
    }
  }

  /** Where the client of a request writes. */
  of({ callee }: Call): Cluster | undefined {
    if (callee.type !== "member") return undefined;
    return callee.of.type === "result" ? this.#ofClient.get(callee.of) : clusterInName(callee.of);
  }
}

/** What is left of a client's name without its API: `edge` for `edgeCoreApi`. */
function clusterInName(client: Value): string | undefined {
  return nameOf(client)
    ?.split(/[\W_]+|(?<=[a-z\d])(?=[A-Z])/)
    .map((word) => word.toLowerCase())
    .filter((word) => !API_WORD.test(word))
    .join(" ");
}
