// What the functions of controller-runtime, client-go and Cluster API do. One row says it for all families.
import {
  errorsAs,
  errorsIs,
  endsProgram,
  endsProgramOnError,
  firstArgument,
  joinErrors,
  mapValue,
  newError,
  ObjectValue,
  only,
  unknown,
  wrappingError,
  ZERO,
  type Model,
} from "../../../lang/go/interpret/index.js";
import { CORE_GROUP, remember, type Kind, type ObjectPart, type Verb } from "../../../model/index.js";

/** Each number is the position of an argument. */
export interface LibraryFunction {
  readonly package: RegExp;
  readonly name: RegExp;
  /** It only computes a value. */
  readonly returns?: Model;
  /** It calls this function at least once, and returns what that returns. */
  readonly runs?: number;
  readonly creates?:
    "builder" | "controller" | "manager" | "webhook-builder" | "own-config" | "other-config" | "other-cluster-client";
  /** It returns a client that connects with this config. */
  readonly connects?: number;
  /** It returns something that sends its requests through this client. */
  readonly wrapsClient?: number;
  /** It returns a patch helper, which later sends what has changed in this object. */
  readonly snapshots?: number;
  readonly edits?: { readonly part: ObjectPart; readonly object: number };
  /** It makes a reference to this owner that blocks the owner's deletion, unless an option says otherwise. */
  readonly blocksOwner?: number;
  readonly finalizer?: { readonly change: "add" | "remove"; readonly object: number; readonly name: number };
  readonly requests?: Requests;
  /** It does nothing to an object that is being deleted. */
  readonly sparesDeleted?: boolean;
}

export interface Requests {
  readonly verbs: readonly Verb[];
  readonly client: number;
  /** An argument, or the kind of the object that the function returns. */
  readonly object: number | Kind;
  readonly subresource?: string;
  /** It can change only status or finalizers. */
  readonly isBookkeeping?: boolean;
}

export const CONTROLLER_RUNTIME = "sigs.k8s.io/controller-runtime";

const inRuntime = (folder: string) => new RegExp(`^sigs\\.k8s\\.io/controller-runtime${folder}$`);
const inClusterApi = (folder: string) => new RegExp(`^sigs\\.k8s\\.io/cluster-api/${folder}$`);

const CLIENT = inRuntime("/pkg/client");
const CONTROLLER_UTIL = inRuntime("(/pkg/controller/controllerutil)?");
const CLUSTER_API_UTIL = inClusterApi("(exp/)?util");
const META_V1 = /^k8s\.io\/apimachinery\/pkg\/apis\/meta\/v1$/;
/** github.com/pkg/errors and its many look-alikes. */
const ERRORS = /\/\w*errors$/;

/** `client.IgnoreNotFound(err)` may give nil even where `err` is known to be set. */
const ignoringSomeErrors: Model = (_, { args: [error = unknown()] }) => [
  mapValue(error, (atom) => only(atom instanceof NotFoundError ? ZERO : atom)),
];

/** The error of fetching the reconciled object when it is gone. */
export class NotFoundError extends ObjectValue {}

const fetchOf = (name: string): Requests => ({ verbs: ["get"], client: 1, object: { group: CORE_GROUP, name } });

const FUNCTIONS: readonly LibraryFunction[] = [
  { package: ERRORS, name: /^(New|Newf)$/, returns: newError },
  { package: ERRORS, name: /^Errorf$/, returns: wrappingError },
  { package: ERRORS, name: /^(Wrapf?|WithStack|WithMessagef?|Cause|Unwrap)$/, returns: firstArgument },
  { package: ERRORS, name: /^Is$/, returns: errorsIs },
  { package: ERRORS, name: /^As$/, returns: errorsAs },
  { package: ERRORS, name: /^(Join|NewAggregate)$/, returns: joinErrors },
  { package: /^k8s\.io\/klog(\/v2)?$/, name: /^(Fatal|Exit|FlushAndExit)/, returns: endsProgram },
  { package: /^k8s\.io\/apimachinery\/pkg\/util\/runtime$/, name: /^Must$/, returns: endsProgramOnError },
  { package: /\/(cobra|kubectl\/pkg\/cmd\/util)$/, name: /^CheckErr$/, returns: endsProgramOnError },
  { package: /\/kingpin\b/, name: /^FatalIfError$/, returns: endsProgramOnError },
  { package: /./, name: /^Condition(Type|Status)$/, returns: firstArgument },
  { package: CLIENT, name: /^Ignore(NotFound|AlreadyExists)$/, returns: ignoringSomeErrors },
  { package: inRuntime("/pkg/reconcile"), name: /^(Typed)?Func$/, returns: firstArgument },
  { package: inRuntime("/pkg/reconcile"), name: /^TerminalError$/, returns: newError },
  { package: /^k8s\.io\/client-go\/rest$/, name: /^AddUserAgent$/, returns: firstArgument },

  { package: /^k8s\.io\/client-go\/util\/retry$/, name: /^RetryOnConflict$/, runs: 1 },
  { package: /^k8s\.io\/client-go\/util\/retry$/, name: /^OnError$/, runs: 2 },

  { package: /^sigs\.k8s\.io\//, name: /^(New|Typed)?ControllerManagedBy$/, creates: "builder" },
  { package: inRuntime("/pkg/controller"), name: /^New(Typed)?(Unmanaged)?$/, creates: "controller" },
  { package: inRuntime("(/pkg/builder)?"), name: /^(New)?WebhookManagedBy$/, creates: "webhook-builder" },
  { package: inRuntime(""), name: /^NewManager$/, creates: "manager" },
  { package: inRuntime("/pkg/manager"), name: /^New$/, creates: "manager" },
  { package: inRuntime("(/pkg/client/config)?"), name: /^GetConfig(OrDie)?$/, creates: "own-config" },
  { package: /^k8s\.io\/client-go\/rest$/, name: /^InClusterConfig$/, creates: "own-config" },
  { package: inClusterApi("controllers/(remote|clustercache)"), name: /^(New|Setup)/, creates: "other-cluster-client" },
  { package: inClusterApi("controllers/remote"), name: /^RESTConfig$/, creates: "other-config" },
  {
    package: /^k8s\.io\/client-go\/tools\/clientcmd$/,
    name: /^(RESTConfigFromKubeConfig|NewClientConfigFromBytes|NewDefaultClientConfig|BuildConfigFromKubeconfigGetter)$/,
    creates: "other-config",
  },

  { package: CLIENT, name: /^New(WithWatch)?$/, connects: 0 },
  { package: /^k8s\.io\/client-go\/(kubernetes|dynamic)|\/clientset\b/, name: /^NewForConfig(OrDie)?$/, connects: 0 },
  { package: CLIENT, name: /^(NewNamespacedClient|WithFieldOwner|WithFieldValidation)$/, wrapsClient: 0 },
  { package: /\/(util|runtime)\/(.+\/)?patch$/, name: /^New(Helper|SerialPatcher)$/, wrapsClient: 1, snapshots: 0 },

  { package: CONTROLLER_UTIL, name: /^SetOwnerReference$/, edits: { part: "owners", object: 1 } },
  { package: CONTROLLER_UTIL, name: /^SetControllerReference$/, edits: { part: "owners", object: 1 }, blocksOwner: 0 },
  { package: META_V1, name: /^NewControllerRef$/, blocksOwner: 0 },
  { package: inClusterApi("util/annotations"), name: /^AddAnnotations$/, edits: { part: "metadata", object: 0 } },
  { package: META_V1, name: /^SetMetaData(Annotation|Label)$/, edits: { part: "metadata", object: 0 } },
  { package: /\/conditions(\/\w+)*$/, name: /^(Set|Mark|Delete)/, edits: { part: "status", object: 0 } },
  { package: /\/api\/meta$/, name: /^(Set|Remove)StatusCondition$/, edits: { part: "status", object: 0 } },
  { package: CONTROLLER_UTIL, name: /^AddFinalizer$/, finalizer: { change: "add", object: 0, name: 1 } },
  { package: CONTROLLER_UTIL, name: /^RemoveFinalizer$/, finalizer: { change: "remove", object: 0, name: 1 } },

  {
    package: CONTROLLER_UTIL,
    name: /^CreateOrUpdate$/,
    requests: { verbs: ["get", "create", "update"], client: 1, object: 2 },
  },
  {
    package: CONTROLLER_UTIL,
    name: /^CreateOrPatch$/,
    requests: { verbs: ["get", "create", "patch"], client: 1, object: 2 },
  },
  {
    package: /\/finalizers$/,
    name: /^EnsureFinalizer$/,
    sparesDeleted: true,
    finalizer: { change: "add", object: 2, name: 3 },
    requests: { verbs: ["patch"], client: 1, object: 2, isBookkeeping: true },
  },
  {
    package: /\/paused$/,
    name: /^EnsurePausedCondition$/,
    requests: { verbs: ["patch"], client: 1, object: 3, subresource: "status", isBookkeeping: true },
  },
  { package: inRuntime("/pkg/source"), name: /^(Typed)?Kind$/, requests: { verbs: ["watch"], client: 0, object: 1 } },
  { package: CLUSTER_API_UTIL, name: /^Get(OwnerCluster|Cluster(FromMetadata|ByName))$/, requests: fetchOf("Cluster") },
  { package: CLUSTER_API_UTIL, name: /^Get(OwnerMachine|MachineByName)$/, requests: fetchOf("Machine") },
  { package: CLUSTER_API_UTIL, name: /^Get(OwnerMachinePool|MachinePoolByName)$/, requests: fetchOf("MachinePool") },
];

const ANY_NAME = new RegExp(FUNCTIONS.map(({ name }) => name.source).join("|"));
const rowsById = new Map<string, LibraryFunction | undefined>();
/** A long-lived process meets ever more ids. */
const MAX_REMEMBERED_IDS = 50_000;

/** The row for a function's id, such as `sigs.k8s.io/controller-runtime/pkg/client.New`. */
export function libraryFunction(id: string | undefined): LibraryFunction | undefined {
  if (!id) return undefined;
  if (rowsById.size > MAX_REMEMBERED_IDS) rowsById.clear();
  return remember(rowsById, id, findRow);
}

function findRow(id: string): LibraryFunction | undefined {
  const name = id.slice(id.lastIndexOf(".") + 1);
  if (!ANY_NAME.test(name)) return undefined;
  return FUNCTIONS.find((row) => row.name.test(name) && row.package.test(packageOf(id)));
}

export function packageOf(id: string): string {
  return id.slice(0, id.lastIndexOf("."));
}

/** The methods of Kubernetes clients: controller-runtime's, client-go's and generated ones. */
export const CLIENT_METHODS = new Map<string, { readonly verb: Verb; readonly subresource?: string }>([
  ["Get", { verb: "get" }],
  ["List", { verb: "list" }],
  ["Watch", { verb: "watch" }],
  ["Create", { verb: "create" }],
  ["Update", { verb: "update" }],
  ["Patch", { verb: "patch" }],
  ["Apply", { verb: "patch" }],
  ["Delete", { verb: "delete" }],
  ["DeleteAllOf", { verb: "deletecollection" }],
  ["DeleteCollection", { verb: "deletecollection" }],
  ["UpdateStatus", { verb: "update", subresource: "status" }],
  ["ApplyStatus", { verb: "patch", subresource: "status" }],
  ["UpdateScale", { verb: "update", subresource: "scale" }],
  ["Evict", { verb: "create", subresource: "eviction" }],
  ["EvictV1", { verb: "create", subresource: "eviction" }],
]);

/** The group of the events that a recorder sends, by the manager's method that gave it. */
export const EVENT_GROUPS = new Map([
  ["GetEventRecorderFor", ""],
  ["GetEventRecorder", "events.k8s.io"],
]);

export function isRecorderMethod(name: string): boolean {
  return /^(Eventf?|AnnotatedEventf)$/.test(name);
}

export function isRecorderPackage(path: string): boolean {
  return /^k8s\.io\/client-go\/tools\/(record|events)$/.test(path);
}

const CLIENT_PACKAGES = [
  inRuntime("(/pkg/(client|manager|cluster|cache))?"),
  inClusterApi("controllers/(remote|clustercache)"),
  /^k8s\.io\/client-go\/(kubernetes|dynamic)/,
  /\/clientset\//,
];

export function isClientPackage(path: string): boolean {
  return CLIENT_PACKAGES.some((pattern) => pattern.test(path)) || isPatchHelperPackage(path);
}

/** Cluster API's and Flux's. */
export function isPatchHelperPackage(path: string): boolean {
  return /^(sigs\.k8s\.io\/cluster-api\/util\/(.+\/)?|github\.com\/fluxcd\/pkg\/runtime\/)patch$/.test(path);
}

/** The value of a library's constant that code often compares with a literal, such as `metav1.ConditionTrue`. */
export function libraryConstant(id: string): string | undefined {
  return /^k8s\.io\/(?:api\/core|apimachinery\/pkg\/apis\/meta)\/v1\.Condition(True|False|Unknown)$/.exec(id)?.[1];
}

/** The garbage collector's own, by value or by the name of the constant. */
export function isBuiltInFinalizer(name: string): boolean {
  return /^(foregroundDeletion|orphan|Finalizer(Delete|Orphan)Dependents)$/.test(name);
}

const CLUSTER_API_HELPER =
  /^sigs\.k8s\.io\/cluster-api\/util(\/(.+\/)?(annotations|conditions(\/\w+)*|controller|finalizers|log|patch|paused|predicates)\.|\.(Get(?!CRD)|IsPaused|HasPaused|Watch|\w+Map(per|Func)$))/;

/** Cluster API's public helpers mean the same in its own repository as in a provider's, so they are not entered. */
export function isClusterApiHelper(id: string): boolean {
  return CLUSTER_API_HELPER.test(id);
}
