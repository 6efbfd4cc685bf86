// The transformers that set containers' images and workloads' replicas.
import { nodeAt, scalarNode, textAt, UNKNOWN, unknownNode } from "../../model/index.js";
import type { YamlNode } from "../../model/index.js";
import type { Context } from "./context.js";
import { edit } from "./edit.js";
import { everyId, withNode } from "./resource.js";
import type { Resource } from "./resource.js";

const CONTAINER_LISTS = ["spec", "spec/template/spec", "spec/jobTemplate/spec/template/spec"].flatMap((pod) =>
  ["containers", "initContainers"].map((list) => [...pod.split("/"), list]),
);
const SCALED_KINDS = ["Deployment", "ReplicationController", "ReplicaSet", "StatefulSet"];
/** `registry:5000/name`, then `:tag`, then `@digest`. */
const IMAGE = /^((?:[^/]*\/)*[^:@/]*)(:[^@]*)?(@.*)?$/;

/** An entry of `images`. */
export function setImage(resources: readonly Resource[], entry: YamlNode, { budget }: Context): readonly Resource[] {
  const change = (old: YamlNode) => replacedImage(old, entry);
  return resources.map((resource) => {
    let { node } = resource;
    for (const list of CONTAINER_LISTS) node = edit(node, [...list, "image"], { budget, change });
    return withNode(resource, node);
  });
}

function replacedImage(old: YamlNode, entry: YamlNode): YamlNode {
  const [, name, oldTag = "", oldDigest = ""] = IMAGE.exec(textAt(old) ?? "") ?? [];
  if (name?.includes(UNKNOWN)) return unknownNode(old);
  if (name === undefined || name !== textAt(entry, "name")) return old;
  const tag = textAt(entry, "newTag");
  const digest = textAt(entry, "digest");
  const version = tag || digest ? `${tag ? `:${tag}` : ""}${digest ? `@${digest}` : ""}` : oldTag + oldDigest;
  return scalarNode((textAt(entry, "newName") || name) + version, entry);
}

/** An entry of `replicas`. */
export function setReplicas(resources: readonly Resource[], entry: YamlNode, { budget }: Context): readonly Resource[] {
  const count = nodeAt(entry, "count") ?? scalarNode(0, entry);
  const editor = { budget, change: () => count, createAt: entry };
  budget.spend(resources.length);
  return resources.map((resource) => {
    const isNamed = everyId(resource).some(({ name }) => name === textAt(entry, "name"));
    if (!isNamed || !SCALED_KINDS.includes(resource.id.kind)) return resource;
    return withNode(resource, edit(resource.node, ["spec", "replicas"], editor));
  });
}
