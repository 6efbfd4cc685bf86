// Turns external calls and assignments into the steps of a flow.
import { lastName, spell, walk, type Func, type Statement } from "../../../lang/go/index.js";
import {
  ELEMENT,
  externalResults,
  followCallbacks,
  isCertain,
  ListValue,
  objectsIn,
  objectsInAll,
  soleAtom,
  spellingOf,
  unknown,
  type ExternalCall,
  type Item,
  type ObjectValue,
  type Run,
  type UnresolvedTest,
  type Value,
} from "../../../lang/go/interpret/index.js";
import { DELETING, isWrite, type ApiCall, type Scenarios } from "../../../model/index.js";
import { clientCallOf, typedCallOf, type ClientCall } from "./client-calls.js";
import { clientOf, clientSourceOf, isClient, packagesOf } from "./clients.js";
import { Edits, editsThrough, type Edit } from "./edits.js";
import { guessWrites, isNamedInert, isWritingHttpRequest, looksRemote, staysInMemory } from "./guesses.js";
import { eventCallsOf, ownerCallsOf } from "./implied-calls.js";
import { itemKindOf, kindOfObject, upstreamTypeOf } from "./kinds.js";
import {
  CLIENT_METHODS,
  isBuiltInFinalizer,
  isClientPackage,
  isClusterApiHelper,
  libraryFunction,
  packageOf,
  type LibraryFunction,
  type Requests,
} from "./libraries.js";
import type { Reconciled } from "./reconciled.js";

/** What is known of a call once its steps are recorded. */
export interface Outcome {
  /** Present if a table knows them. */
  readonly results?: readonly Value[];
  /** The answers of the functions that it was given depend on a switch. */
  readonly unresolved?: UnresolvedTest;
  /** Those functions had effects. */
  readonly ranCallbacks: boolean;
  /** No table knows it, and it may do something. */
  readonly isExternal: boolean;
}

/** In a run that only lists requests it tracks no edits, and so takes no write for bookkeeping. */
export class EffectRecorder {
  readonly #edits = new Edits();
  /** The functions that have sent only bookkeeping. After an edit of the spec they send work. */
  readonly #bookkeepers = new Set<Func>();
  #specEdited: Scenarios = 0;

  /** Outside a request nothing is `reconciled`. */
  constructor(
    readonly run: Run,
    readonly reconciled?: Reconciled,
  ) {}

  call(call: ExternalCall): Outcome {
    const { run } = this;
    const { effectCount } = run;
    const unresolved = followCallbacks(run, call);
    const ranCallbacks = run.effectCount > effectCount;
    run.line = call.at.line;

    const row = libraryFunction(call.id);
    for (const implied of row ? ownerCallsOf(run, call) : eventCallsOf(run, call)) {
      run.record({ type: "implied", call: implied }, call.at);
    }
    const typed = typedCallOf(call);
    if (typed) return { results: this.#callTypedClient(call, typed), unresolved, ranCallbacks, isExternal: false };
    const results = row && this.#callLibrary(call, row);
    return { results, unresolved, ranCallbacks, isExternal: !row && this.#callOther(call) };
  }

  assigned(owner: ObjectValue, name: string, value: Value | undefined): void {
    if (this.run.onlyLists) return;
    const edits = editsThrough(owner, name);
    for (const edit of edits) this.#edits.note(edit, this.run.path.scenarios);
    // The holder of `m.Data.Finalizers` may look like a Secret, but the edit is the reconciled object's.
    const outermost = edits.findLast(({ object }) => this.reconciled?.is(object)) ?? edits.at(-1);
    if (outermost?.part !== "finalizers") return outermost && this.#recordEdit(outermost);

    // `append(obj.Finalizers, name)` adds one. Any other new list is taken for a filtered one.
    const added = value && appendedTo(value, this.run.frame.statement);
    this.#recordFinalizer(added ? "add" : "remove", [outermost.object], added);
  }

  #callLibrary(call: ExternalCall, row: LibraryFunction): readonly Value[] | undefined {
    const { run } = this;
    const { edits, finalizer, requests, snapshots, sparesDeleted } = row;
    if (run.onlyLists) return requests && this.#requestThrough(call, requests);
    const objectsAt = (position: number) => objectsIn(call.args[position]);
    const origin = run.path;
    const [spared, affected] = sparesDeleted ? run.branch({ yes: -1, no: ~DELETING }, call.at.line) : [];
    run.path = affected ?? origin;

    if (snapshots !== undefined) for (const object of objectsAt(snapshots)) this.#edits.forget(object);
    for (const object of edits ? objectsAt(edits.object) : []) this.#edit({ object, part: edits?.part ?? "spec" });
    if (finalizer) this.#recordFinalizer(finalizer.change, objectsAt(finalizer.object), call.args[finalizer.name]);
    const results = requests && this.#requestThrough(call, requests);

    if (spared) run.join(origin, [spared, run.path]);
    return results;
  }

  #requestThrough(call: ExternalCall, requests: Requests): readonly Value[] | undefined {
    const { verbs, object, subresource } = requests;
    const client = call.args[requests.client] ?? [];
    const objects = typeof object === "number" ? objectsIn(call.args[object]) : [];
    const kind = typeof object === "number" ? undefined : object;
    // CreateOrUpdate creates nothing where the object exists, so the update decides for both.
    const isBookkeeping = requests.isBookkeeping ?? this.#isBookkeeping({ verb: "update", client, objects });
    for (const verb of verbs) this.#recordRequest({ verb, client, objects, kind, subresource }, call, isBookkeeping);
    return kind && [unknown({ call, type: () => upstreamTypeOf(kind) }), ...externalResults(call).slice(1)];
  }

  #callTypedClient(call: ExternalCall, request: ClientCall): readonly Value[] | undefined {
    const { returns, isBookkeeping = this.#isBookkeeping(request) } = request;
    this.#recordRequest(request, call, isBookkeeping);
    return returns && [unknown({ call, type: () => returns }), ...externalResults(call).slice(1)];
  }

  /** Tells whether it recorded the call as external. */
  #callOther(call: ExternalCall): boolean {
    const { id = "", name, receiver, args } = call;
    if (isNamedInert(name) || (this.run.onlyLists && !this.#mayBearOnList(call))) return false;
    const packages = receiver ? packagesOf(receiver, name) : [packageOf(id)];
    const request = clientCallOf(call, packages);
    if (request) {
      this.#recordRequest(request, call, this.#isBookkeeping(request));
      return false;
    }
    if (receiver && name.startsWith("Set") && editsThrough(receiver, name).length > 0) {
      this.assigned(receiver, name, args[0]);
      return false;
    }
    const isHttpWrite = isWritingHttpRequest(call);
    if (!isHttpWrite && staysInMemory(call, packages)) return false;

    const given = objectsInAll(args);
    const writes = isHttpWrite || guessWrites(call, packages);
    const getsClient = given.some(isClient);
    // The table has all that these libraries do. The rest, such as `c.Status()`, only gives values.
    const isKnown = isClusterApiHelper(id) || packages.some(isClientPackage);
    if (isKnown && writes !== true && !getsClient) return false;

    this.run.record({
      type: "external",
      name,
      receiver: receiver?.name,
      writes,
      looksRemote: isHttpWrite || looksRemote(call),
      getsReconciled: [...given, ...(receiver ? [receiver] : [])].some((object) => this.reconciled?.isHeldBy(object)),
      getsClient,
    });
    if (call.isUnresolved) this.run.recordUnresolved(`it calls ${name}, which can't be resolved`, ["call", "branch"]);
    return true;
  }

  /** A list of requests shows no other call, unless that may hide some. */
  #mayBearOnList({ name, args, isUnresolved }: ExternalCall): boolean {
    const isNotable = (object: ObjectValue) => object === this.reconciled?.request || isClient(object);
    return CLIENT_METHODS.has(name) || isUnresolved === true || objectsInAll(args).some(isNotable);
  }

  /** One step for each kind that the object may be of. */
  #recordRequest(request: ClientCall, { at, name, id }: ExternalCall, isBookkeeping: boolean): void {
    const { run, reconciled } = this;
    const { verb, objects, subresource, isPatchHelper, storesNothing } = request;
    const kindFor = (object: ObjectValue) => (verb === "list" ? itemKindOf(object.type) : kindOfObject(object));
    const kinds = request.kind || objects.length === 0 ? [request.kind] : objects.map(kindFor);
    const source = clientSourceOf(run, request.client, id ? "Get" : name);
    const onReconciled = objects.some((object) => reconciled?.is(object));
    const { premises } = run.path;
    const { via } = run.frame;
    const helper = id && name;

    for (const kind of new Map(kinds.map((each) => [`${each?.package} ${each?.name}`, each])).values()) {
      const { client, mayBypassCache, manager } = clientOf(source, kind);
      const call: ApiCall = {
        verb,
        kind,
        subresource,
        client,
        mayBypassCache,
        manager,
        onReconciled,
        isBookkeeping: isBookkeeping && !run.onlyLists,
        isPatchHelper,
        storesNothing,
        helper,
        at,
        via,
        premises,
      };
      run.record({ type: "api", call }, at);
      if (isBookkeeping && isWrite(call)) for (const func of run.visits.stack) this.#bookkeepers.add(func);
    }
  }

  /** The reconciled object's finalizers and status, and anyone's owner references, are only bookkeeping. */
  #isBookkeeping({ verb, objects, subresource, isPatchHelper }: ClientCall): boolean {
    if (verb !== "update" && verb !== "patch") return false;
    if (subresource && subresource !== "status") return false;
    const { scenarios } = this.run.path;
    return objects.every((object) => {
      const hasContent = this.#edits.has(object, ["spec", "metadata"], scenarios);
      const isOwn = object.origin.builtAt ? this.reconciled?.is(object) : this.reconciled?.mayBe(object);
      if (isOwn || isPatchHelper) return subresource !== undefined || !hasContent;
      return !hasContent && this.#edits.has(object, ["owners"], scenarios);
    });
  }

  #edit(edit: Edit): void {
    this.#edits.note(edit, this.run.path.scenarios);
    this.#recordEdit(edit);
  }

  #recordEdit({ object, part }: Edit): void {
    const { run, reconciled } = this;
    const onReconciled = object.lineage.some((whole) => reconciled?.is(whole));
    if (part === "finalizers" || !(onReconciled || part === "owners")) return;
    run.record({ type: "edit", part, onReconciled });

    const { scenarios } = run.path;
    if (part !== "spec" || this.#bookkeepers.size === 0 || !(scenarios & ~this.#specEdited)) return;
    this.#specEdited |= scenarios;
    run.visits.reset(this.#bookkeepers);
  }

  #recordFinalizer(change: "add" | "remove", objects: readonly ObjectValue[], name: Value | undefined): void {
    if (!objects.some((object) => this.reconciled?.is(object))) return;
    const spelling = spellingOf(soleAtom(name));
    if (!isBuiltInFinalizer(spelling)) this.run.record({ type: "finalizer", change, name: spelling || undefined });
  }
}

/** The name that a new list of finalizers has gained over the old one, which an earlier statement may have set. */
function appendedTo(value: Value, statement: Statement | undefined): Value | undefined {
  const lists = value.map(({ atom }) => (atom instanceof ListValue ? atom.items : []));
  const added = lists[0]?.at(-1);
  if (!added || !isCertain(added) || lists.some((items) => items.at(-1)?.value !== added.value)) return undefined;
  // A loop that filters the list puts the other names back one by one.
  if (objectsIn(added.value).some(({ name }) => name === ELEMENT)) return undefined;

  const isOldList = (item: Item | undefined) => objectsIn(item?.value).some(({ name }) => name.endsWith("Finalizers"));
  let isAppended = lists.every((items) => items.length === 2 && isOldList(items[0]));
  walk(statement ? [statement] : [], (node) => {
    const [list, ...names] = node.kind === "call" && lastName(node.callee) === "append" ? node.args : [];
    isAppended ||= list !== undefined && names[0] === added.syntax && /Finalizers(\(\))?$/.test(spell(list));
  });
  return isAppended ? added.value : undefined;
}
