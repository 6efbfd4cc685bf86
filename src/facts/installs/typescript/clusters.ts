// Which cluster a client of client-node writes to.
import { type Call, calleeName, nameOf, type Value } from "../../../lang/typescript/index.js";

/** Equal ones are taken for the same cluster. Different ones may be the same too. */
export type Cluster = Value | string;

/** The words of a client's name that say which API it serves, and nothing of where. */
const API_WORD =
  /^(this|k8s?|kube(rnetes)?|apis?|clients?|v\d\w*|core|apps|custom|objects?|crds?|resources?|admission(registration)?|(api)?(extensions|registration)|networking|rbac|authorization|batch|policy)$/;

/** The KubeConfig that the client was made from, or else the rest of its name: `edge` for `edgeCoreApi`. */
export function clusterOf({ callee }: Call): Cluster | undefined {
  if (callee.type !== "member") return undefined;
  const client = callee.of;
  if (client.type === "result") {
    if (client.callee.type !== "member" || calleeName(client) !== "makeApiClient") return undefined;
    // KubernetesObjectApi takes the config, and the other APIs are given to it.
    const maker = client.callee.of;
    return maker.type === "member" && maker.name === "KubernetesObjectApi" ? client.args[0] : maker;
  }
  return nameOf(client)
    ?.split(/[\W_]+|(?<=[a-z\d])(?=[A-Z])/)
    .map((word) => word.toLowerCase())
    .filter((word) => !API_WORD.test(word))
    .join(" ");
}
