// Every guess that we make from a name. A guess may lower a finding, or count as a write for pause. It is
// never the evidence for a new error.
import { isNamedLikeContext, spell, type Expression } from "../../../lang/go/index.js";
import { spellingOf, type ExternalCall, type ObjectValue, type Value } from "../../../lang/go/interpret/index.js";

const WRITE_VERB =
  /^(Begin)?(Create|Update|Patch|Apply|Delete|Destroy|Terminate|Remove|Put|Insert|Upsert|Modify|Ensure|Provision|Deprovision|Install|Uninstall|Upgrade|Attach|Detach|Launch|Allocate|Resize|Reboot|Power(On|Off|Cycle)|Post|Undefine|RunInstances)(?![a-z])/;
const READ_VERB = /^(Get|List|Describe|Find|Has|Contains)(?![a-z]|Or[A-Z]|And[A-Z])/;
/** These only build or edit a value, whatever verb they start with. */
const BUILDS_VALUE =
  /(Client|Session|Context|Options|Opts|Request|Input|Params|Finalizers?|OwnerRef(erence)?s?|ControllerReference|Conditions?|Annotations?|Labels?|MergePatch|LabelValues)$/;
const INERT_NAME =
  /^(V|Info[fS]?|Error[fS]?|Debugf?|Warn(ing)?f?|Print(f|ln)?|With[A-Z]\w*|Eventf?|String|Get(Name|Namespace|Annotations|Labels|Generation|UID)|Ignore\w+|Is[A-Z]\w*|Logger\w*|FromContext)$/;
const INERT_PACKAGE =
  /^(?!net\/|os\/exec|database\/)[^.]+$|^k8s\.io\/(apimachinery|utils|klog|client-go\/(util\/workqueue|tools))|^golang\.org\/x\/exp|logr|\bzap\b|prometheus\/client_|opentelemetry|cache$|\blru\b|metrics$/;

const MESSAGE = /^(Info|Debugf?|Error|Errorf|Wrapf?|WithMessagef?|WithValues|Invalid|Forbidden|Required)$/;

/** `log.Info(…)` or `errors.Wrapf(err, …)` */
export function isNamedLikeMessage(name: string, qualifier: Expression): boolean {
  return MESSAGE.test(name) && /log|errors$|^(fmt|field)$/i.test(spell(qualifier));
}

/** What the parts of a message come from: `obj.GetName()`, `klog.KObj(obj)`, `path.Child("spec")`. */
export function isNamedLikeText(name: string): boolean {
  return /^(len|string|Sprintf?|String|Error|Join|KObj|KRef|Child|Index|NewPath|Get(Name|Namespace|Kind|Generation))$/.test(
    name,
  );
}

/** Logging, events and getters. */
export function isNamedInert(name: string): boolean {
  return INERT_NAME.test(name);
}

/** Metrics and helpers that stay in memory. `packages` are those that the callee may come from. */
export function staysInMemory({ name, receiver }: ExternalCall, packages: readonly string[]): boolean {
  if (packages.length > 0 && packages.every((path) => INERT_PACKAGE.test(path))) return true;
  return receiver !== undefined && isCacheEdit(receiver, name);
}

/** An interface hides which library a cache comes from, so its name must tell. */
function isCacheEdit({ typeId, origin }: ObjectValue, method: string): boolean {
  return /^(Delete|Insert|Put|Remove|Update)$/.test(method) && /cacher?$/i.test(typeId ?? origin.name ?? "");
}

/** Whether a call to an SDK changes something outside the process. */
export function guessWrites({ name }: ExternalCall, packages: readonly string[]): boolean | "unknown" {
  if (READ_VERB.test(name)) return false;
  const buildsValue = BUILDS_VALUE.test(name) || packages.some((path) => /\/conditions(\/|$)/.test(path));
  return WRITE_VERB.test(name) && !buildsValue ? true : "unknown";
}

const REMOTE_VERB =
  /^(Begin)?(Create|Delete|Destroy|Terminate|Modify|Provision|Deprovision|Launch|Reboot|Power(On|Off|Cycle)|RunInstances)(?![a-z])/;

/** `Insert`, `Apply` and `Remove` are as often said of a set or of options as of a cloud. */
export function looksRemote({ name, syntax, resultCount }: ExternalCall): boolean {
  const [first] = syntax?.args ?? [];
  const takesContext = first !== undefined && looksLikeContext(first);
  return takesContext || (REMOTE_VERB.test(name) && resultCount > 0);
}

/** `ctx`, `context.TODO()` or `scope.Context()`, but not `newContextLogger()`. */
function looksLikeContext(argument: Expression): boolean {
  if (argument.kind !== "call") return isNamedLikeContext(spell(argument));
  return /^context\.|(ctx|context)$/i.test(spell(argument.callee));
}

/** `http.NewRequest(http.MethodPost, …)` */
export function isWritingHttpRequest({ id, args }: ExternalCall): boolean {
  const isWritingMethod = (value: Value) =>
    value.some(({ atom }) => /^(Method)?(POST|PUT|PATCH|DELETE)$/i.test(spellingOf(atom)));
  return id?.startsWith("net/http.NewRequest") === true && args.some(isWritingMethod);
}

/** `x.Get(ctx, key, object)` is taken for a client's fetch, whatever `x` is. */
export function looksLikeFetch({ receiver, name, args }: ExternalCall): boolean {
  return receiver !== undefined && name === "Get" && args.length >= 3;
}

/** Whether a call that is given the reconciled object may do the reconciler's work on it. */
export function mayWorkOnArgument({ name, args }: ExternalCall): boolean {
  return args.length > 1 && !/Finalizer|Owner|Controller|^(Get|List|New)/.test(name);
}

/** `set.Insert(x)`, `list.PushBack(x)` */
export function addsToReceiver(method: string): boolean {
  return /^(Add|Append|Insert|Push\w*|Set|Store|Write\w*)$/.test(method);
}

/** `ptr.Deref(p, fallback)` and the like, which many SDKs supply. */
export function dereferences(name: string): boolean {
  return /^(Deref|FromPtr(Or)?|Bool(Ptr)?Deref(Or)?|BoolValue|ToBool)$/.test(name);
}

/** `log.WithValues(…)` gives the logger again. What a logger is told decides nothing. */
export function returnsReceiver(method: string): boolean {
  return /^(GetObjectMeta|WithValues|WithFields?)$/.test(method);
}

/** Any library's way to make an error: `apierrors.NewConflict(…)`, `lib.RetryableError(…)`. */
export function makesError(id: string): boolean {
  return /errors\.New|Error$/.test(id);
}

/** `ctx`, `r.ctx` or `context.TODO(`, but not a part of one, such as `machineCtx.Machine`. */
export function isNamedLikeWholeContext(argument: string): boolean {
  return isNamedLikeContext(argument.includes("(") ? argument : argument.slice(argument.lastIndexOf(".") + 1));
}

const NAMED_LIKE_CLIENT =
  /([cC]lient|Reader|[rR]ecorder)(?<!(http\.?|HTTP)Client|(\bio\.|rand\.|[bB]ytes)Reader)(\(\))?[,)}\n]/;
const RECEIVER = /^func \([^)]*\)/;

/** A function that takes, passes on or stores something named like a client. Being a method of one is not enough. */
export function mentionsClient(code: string): boolean {
  return NAMED_LIKE_CLIENT.test(code.replace(RECEIVER, ""));
}

/** Any logger's way to end the program. */
export function isNamedFatal(name: string): boolean {
  return /^(Fatal|Panic)(f|ln|w|S)?$/.test(name);
}

export function isNamedLikeHandler(func: string): boolean {
  return /^(sync|reconcile|process|handle)/i.test(func);
}

export function isNamedLikeError(variable: string): boolean {
  return /err/i.test(variable);
}

/** A wrapper around a reconciler whose name says that it only paces or observes requests. */
export function isPlainWrapper(id: string): boolean {
  return /AsReconciler|limit|throttl|debounc|coalesc|trac(e|ing)|metric|instrument|recover|timeout|requeue/i.test(id);
}

/** `log.Error(err, …)` and the like, after which an error is gone. */
export function isNamedLikeLogging(name: string): boolean {
  return /^((Info|Error|Debug|Warn(ing)?|Print|Log)(f|w|S|ln)?|With(Values|Error|Fields?)|HandleError)$/.test(name);
}

/** `errors.Join`, `multierror.Append`: the result holds the errors that it is given. */
export function wrapsErrors({ id = "", name }: ExternalCall): boolean {
  return /(^fmt|errors?|multierr)\.\w+$|\.Ignore\w+$/.test(id) && !/^(Is|As)/.test(name);
}

/** `apierrors.IsNotFound(err)`, `awserrors.IsInvalidNotFoundError(err)`, `os.IsNotExist(err)` */
export function asksIfGone(name: string): boolean {
  return /NotFound|NotExist|NoSuch|IsGone|404/i.test(name) && !/^ignore/i.test(name);
}

/** `meta.WasDeleted(obj)`, `lib.IsBeingDeleted(obj)` */
export function asksIfDeleting(name: string): boolean {
  return /^(Is|Was|Has)(Being|MarkedFor)?Delet/.test(name);
}

/** Whether a call that is given an object may read its deletion timestamp. */
export function mayTestDeletion(name: string): boolean {
  return /delet/i.test(name);
}

/** Whether a call that is given an object may write it to the API server. `Body` is that of a REST request. */
export function isNamedLikeSave(name: string): boolean {
  return /patch|update|save|close|^Body$/i.test(name);
}

/** `registry.Finalize(ctx, obj)`, `lib.AddFinalizer(ctx, obj)` */
export function mayHandleFinalizers(name: string): boolean {
  return /finaliz/i.test(name);
}

/** `slices.Contains(list, x)`, `set.Has(x)` */
export function testsMembership(name: string): boolean {
  return /Contains|^Has|InSlice|InList|Includes/.test(name);
}

/** `metav1.NewControllerRef`, `util.EnsureOwnerRef`, `WithOwnerReferences` */
export function makesOwnerReference(name: string): boolean {
  return /^(Add|Ensure|New|Set|With)\w*(Owner|Controller)Ref/.test(name);
}

const LIFECYCLE =
  /^(?:(Create|Launch|Run|Insert|Allocate)|Delete|Terminate|Destroy|Release)(?![a-z])(\w*?)(?:Async|WithContext|WithResponse)*$/;

/** What a method of an SDK creates or deletes: `Instances` for `RunInstances`, `Droplets` for `Droplets.Delete`. */
export function lifecycleOf(method: string, receiver: string): { creates: boolean; resource: string } | undefined {
  const [matched, createVerb, noun] = LIFECYCLE.exec(method) ?? [];
  const resource = noun === "" ? receiver : noun;
  return matched && resource ? { creates: createVerb !== undefined, resource } : undefined;
}
