// Under `pause.require: all` a guard may lie in a shared module, under any name. These are the places where it could.
import {
  externalResults,
  objectsIn,
  objectsInAll,
  soleAtom,
  unknown,
  ZERO,
  type ExternalCall,
  type ObjectValue,
  type Run,
  type Truth,
  type UnresolvedTest,
  type Value,
} from "../../../lang/go/interpret/index.js";
import { ALL_SCENARIOS } from "../../../model/index.js";
import { packagesOf, type Reconciled } from "../../controllers/go/index.js";
import { partNamedBy } from "./signals.js";
import { unlistedKey, useOfResult } from "./unresolved-tests.js";

/** Go's, Kubernetes' and Cluster API's own libraries, whose tests of pause we know. */
const KNOWN_LIBRARY =
  /^[^./]+(\/|$)|^(k8s\.io|golang\.org\/x)\/|^sigs\.k8s\.io\/(controller-runtime|cluster-api)(\/|$)/;
/** A switch can be found in these parts of an object. */
const TELLING_PART = /^(Get)?(Annotations|Labels|Spec)$/;

export class UnlistedHelpers {
  readonly #tests = new WeakSet<UnresolvedTest>();
  /** The results that the code keeps under a name that is not an error's. */
  readonly #answers = new WeakSet<ObjectValue>();

  constructor(
    readonly run: Run,
    readonly reconciled: Reconciled,
  ) {}

  /** Whether a doubt is one of those raised here. */
  raised(test: UnresolvedTest): boolean {
    return this.#tests.has(test);
  }

  /** The results of a call, if it may be a test of pause. */
  resultsOf(call: ExternalCall): readonly Value[] | undefined {
    const { id, name, receiver, args } = call;
    const isGivenObject = objectsInAll(args).some((object) => this.#mayHoldSwitch(object));
    // `metav1.HasAnnotation(obj.ObjectMeta, key)`
    const byKey = isGivenObject && name.startsWith("Has") && partNamedBy(name) ? this.valueOfKey(args[1]) : undefined;
    if (byKey) return [byKey];

    const packages = receiver ? packagesOf(receiver, name) : [id?.slice(0, id.lastIndexOf(".")) ?? ""];
    const isKnown = packages.length > 0 && packages.every((path) => KNOWN_LIBRARY.test(path));
    const isAskedOfObject = receiver !== undefined && !/^Get[A-Z]/.test(name) && this.#mayHoldSwitch(receiver);
    if (isKnown || !(isGivenObject || isAskedOfObject)) return undefined;

    const reason = `it asks ${id ?? name} about its object, and that code is not in this repository. If it tests for pause, list it in pause.helpers`;
    // As an error it does not spread to all that is made from the result, such as a client's own errors.
    const unresolved = { scenarios: ALL_SCENARIOS, reason, exceptAsError: true };
    this.#tests.add(unresolved);
    return externalResults(call).map((plain, index) => {
      const use = useOfResult(this.run, call, index);
      if (use === "error") return plain;
      const result = unknown({ call, unresolved });
      if (use === "answer") for (const object of objectsIn(result)) this.#answers.add(object);
      return result;
    });
  }

  /** The value of an annotation or a label, if its key can't be resolved. */
  valueOfKey(key: Value | undefined): Value | undefined {
    const isUnread = ({ origin: { symbol } }: ObjectValue) =>
      !symbol || !KNOWN_LIBRARY.test(symbol.slice(0, symbol.lastIndexOf(".")));
    if (!key || !objectsIn(key).some(isUnread)) return undefined;
    const unresolved = unlistedKey(key);
    this.#tests.add(unresolved);
    return unknown({ unresolved });
  }

  /** `hold != nil` tests an answer, and `key == marks.Hold` a key in a loop over the annotations. */
  equal(left: Value, right: Value): Truth | undefined {
    for (const [one, other] of [
      [left, right],
      [right, left],
    ] as const) {
      const answer = soleAtom(other) === ZERO ? objectsIn(one).find((each) => this.#answers.has(each)) : undefined;
      const unresolved = answer?.origin.unresolved ?? this.#soughtAmongKeys(one);
      if (unresolved) return { yes: ALL_SCENARIOS, no: ALL_SCENARIOS, unresolved };
    }
    return undefined;
  }

  #soughtAmongKeys(key: Value): UnresolvedTest | undefined {
    const isOverMetadata = objectsIn(this.run.loops.at(-1)).some(
      (map) => partNamedBy(map.name) && this.#mayHoldSwitch(map),
    );
    const isConstant = objectsIn(key).some(({ origin }) => origin.symbol);
    return isOverMetadata && isConstant ? objectsIn(this.valueOfKey(key))[0]?.origin.unresolved : undefined;
  }

  #mayHoldSwitch(object: ObjectValue): boolean {
    const whole = TELLING_PART.test(object.name) ? object.lineage[1] : undefined;
    return this.#answers.has(object) || this.reconciled.isHeldBy(whole ?? object);
  }
}
