import { Budget, folderOf, PastLimit, perScan, remember, resolvePath, UNKNOWN } from "../../model/index.js";
import type { Scan, SourceFile } from "../../model/index.js";
import { nodeAt, itemsAt, objectsIn, textAt } from "../yaml/index.js";
import type { YamlNode } from "../yaml/index.js";
import { Context, StepFailed } from "./context.js";
import type { Gap } from "./context.js";
import { DEFAULT_CONFIGURATION, configurationOf, mergeConfigurations } from "./field-specs.js";
import type { Configuration } from "./field-specs.js";
import { generate, withHash } from "./generators.js";
import { kustomizationIn, parseKustomization } from "./kustomization.js";
import { BUILD_LIMITS } from "./limits.js";
import { followRenames } from "./references.js";
import { idText, originalId, resourceOf } from "./resource.js";
import type { Resource } from "./resource.js";
import { withCanonicalKeys } from "./spelling.js";
import { applyTransformer, applyEach, transform } from "./transform.js";
import { declareVar, resolveVars } from "./vars.js";

const MAX_LAYERS = 100;
const MAX_RESOURCES = 20_000;
/** What entering a kustomization costs, so that empty ones can't be multiplied for free. */
const STEPS_PER_LAYER = 100;

const UNEVALUATED: readonly (readonly [field: string, mayHide: Gap["mayHide"], reason: string])[] = [
  ["helmCharts", "object", "inflates a Helm chart, which is never fetched or run"],
  ["helmChartInflationGenerator", "object", "inflates a Helm chart, which is never fetched or run"],
  ["generators", "object", "has a generator plugin, which is never run"],
  ["openapi", "field", "has an OpenAPI schema of its own, which is not read"],
];

interface Build {
  readonly objects: readonly { readonly node: YamlNode; readonly writtenName: string }[];
  readonly gaps: readonly Gap[];
}

/** All that a kustomization hands to the one that lists it. */
interface Layer {
  readonly resources: readonly Resource[];
  readonly configuration: Configuration;
  readonly varNames: ReadonlySet<string>;
  readonly gaps: ReadonlySet<Gap>;
}

/** One build, and the kustomizations that it is in the middle of. */
interface BuildState {
  readonly scan: Scan;
  readonly budget: Budget;
  readonly within: readonly SourceFile[];
}

const EMPTY: Layer = { resources: [], configuration: DEFAULT_CONFIGURATION, varNames: new Set(), gaps: new Set() };

/** Overlays share their bases. */
const layersOf = perScan(() => new Map<SourceFile, { layer: Layer; cost: number }>());

/** What `kustomize build` would give, with source lines. It reads only the tree, and never throws. */
export function build(scan: Scan, kustomization: SourceFile): Build {
  const budget = new Budget(BUILD_LIMITS);
  try {
    const { resources, configuration, varNames, gaps } = accumulate(EMPTY, kustomization, { scan, budget, within: [] });
    const hashed = resources.map((resource) => withHash(resource, budget));
    const renamed = followRenames(hashed, configuration.nameReference, budget);
    const objects = resolveVars(renamed, varNames, configuration.varReference, budget)
      .filter(
        ({ node }) =>
          (textAt(node, "metadata", "annotations", "config.kubernetes.io/local-config") ?? "false") === "false",
      )
      .map((resource) => ({ node: resource.node, writtenName: originalId(resource).name }));
    return { objects, gaps: [...gaps] };
  } catch (error) {
    if (!(error instanceof PastLimit || error instanceof StepFailed)) throw error;
    const reason = error instanceof PastLimit ? error.message : `can't be built: ${error.message}`;
    return {
      objects: [],
      gaps: [{ mayHide: "object", at: { path: kustomization.path, line: 1 }, reason, pastLimit: true }],
    };
  }
}

/** A shared base costs each overlay the same, whichever is built first. */
function baseLayer(file: SourceFile, state: BuildState): Layer {
  const { scan, budget } = state;
  const { spent } = budget;
  const { layer, cost } = remember(layersOf(scan), file, () => ({
    layer: accumulate(EMPTY, file, state),
    cost: budget.spent - spent,
  }));
  budget.spend(spent + cost - budget.spent);
  return layer;
}

/** A base starts from nothing, and a component from what its parent has so far. */
function accumulate(start: Layer, file: SourceFile, outer: BuildState): Layer {
  if (outer.within.length === MAX_LAYERS) throw new PastLimit(`builds on more than ${MAX_LAYERS} layers`);
  outer.budget.spend(STEPS_PER_LAYER + start.gaps.size + start.varNames.size);
  const state = { ...outer, within: [...outer.within, file] };
  const context = new Context(state.scan, folderOf(file.path), state.budget, new Set(start.gaps));
  if (file.problem) context.gaps.add({ mayHide: "field", at: { path: file.path, line: 1 }, ...file.problem });
  const [root] = context.documentsOf(parseKustomization(file), "field");
  if (!root) return { ...start, gaps: context.gaps };

  for (const [field, mayHide, reason] of UNEVALUATED) {
    const node = nodeAt(root, field);
    if (node && (node.kind === "map" || itemsAt(node).length > 0)) context.gap(mayHide, node, reason);
  }

  let layer = withResources(start, root, context, state);
  layer = { ...layer, resources: generate(layer.resources, root, context) };
  for (const entry of itemsAt(root, "components")) layer = withComponent(layer, entry, context, state);

  let resources = transform(layer.resources, root, layer.configuration, context);
  resources = applyEach(
    resources,
    itemsAt(root, "transformers").flatMap((entry) => transformersOf(entry, context, state)),
    applyTransformer,
    context,
  );
  resources = applyEach(resources, itemsAt(root, "vars"), declareVar, context);
  const varNames = new Set([...layer.varNames, ...itemsAt(root, "vars").map((entry) => textAt(entry, "name") ?? "")]);
  return { resources, configuration: layer.configuration, varNames, gaps: context.gaps };
}

function withResources(start: Layer, root: YamlNode, context: Context, state: BuildState): Layer {
  const byId = new Map(start.resources.map((resource) => [identityOf(resource), resource]));
  const varNames = new Set(start.varNames);
  let { configuration } = start;
  state.budget.spend(byId.size);

  for (const entry of [...itemsAt(root, "resources"), ...itemsAt(root, "bases")]) {
    const layer = layerAt(entry, "object", context, state);
    state.budget.spend(layer.resources.length + layer.varNames.size);
    for (const resource of layer.resources) {
      const id = identityOf(resource);
      if (byId.has(id)) context.gap("field", entry, `lists ${resource.id.kind} ${resource.id.name} twice`);
      byId.set(id, resource);
    }
    if (byId.size > MAX_RESOURCES) throw new PastLimit(`builds more than ${MAX_RESOURCES} objects`);
    for (const name of layer.varNames) varNames.add(name);
    configuration = mergeConfigurations(configuration, layer.configuration);
  }

  for (const document of itemsAt(root, "configurations").flatMap((entry) => context.load(entry, "field"))) {
    configuration = mergeConfigurations(configuration, configurationOf(withCanonicalKeys(document)));
  }
  return { resources: [...byId.values()], configuration, varNames, gaps: context.gaps };
}

/** Two objects with unknown names need not be one. */
function identityOf(resource: Resource): string | Resource {
  const id = idText(resource.id);
  return id.includes(UNKNOWN) ? resource : id;
}

/** What an entry names: a file of objects, or a folder with a kustomization. */
function layerAt(entry: YamlNode, mayHide: Gap["mayHide"], context: Context, state: BuildState): Layer {
  const base = kustomizationAt(entry, context);
  if (!base) return { ...EMPTY, resources: objectsIn(context.load(entry, mayHide)).map(resourceOf) };
  const layer = isCycle(base, entry, context, state) ? EMPTY : baseLayer(base, state);
  context.inherit(layer.gaps);
  return layer;
}

function withComponent(layer: Layer, entry: YamlNode, context: Context, state: BuildState): Layer {
  const component = kustomizationAt(entry, context);
  if (!component) context.missing(entry, "field");
  if (!component || isCycle(component, entry, context, state)) return layer;
  const result = accumulate({ ...layer, gaps: context.gaps }, component, state);
  context.inherit(result.gaps);
  return result;
}

function transformersOf(entry: YamlNode, context: Context, state: BuildState): readonly YamlNode[] {
  if (!kustomizationAt(entry, context)) return context.loadOrInline(entry).map(withCanonicalKeys);
  return layerAt(entry, "field", context, state).resources.map(({ node }) => node);
}

function kustomizationAt(entry: YamlNode, { scan, folder }: Context): SourceFile | undefined {
  const name = textAt(entry);
  return name ? kustomizationIn(scan.tree, resolvePath(folder, name)) : undefined;
}

function isCycle(file: SourceFile, entry: YamlNode, context: Context, { within }: BuildState): boolean {
  if (within.includes(file)) context.gap("field", entry, `lists ${textAt(entry)}, which builds on it in turn`);
  return within.includes(file);
}
