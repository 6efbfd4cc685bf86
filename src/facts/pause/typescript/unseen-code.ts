// Code that we can't follow may be a reconciler's guard, or may do its work.
import { calleeName, calleeText, descendants, isInert, lastName, ts } from "../../../lang/typescript/index.js";
import { isNamedLikePause } from "../../../model/index.js";
import type { Objects } from "./objects.js";
import { handlerIn } from "../../controllers/typescript/survey.js";
import type { TracedCall, Trace } from "../../controllers/typescript/trace.js";

const THROWS_OR_WAITS = /^(assert|ensure|require|throw|fail|abort|wait)/;
const QUEUE = /queue|pending|dirty/i;

/** Why the trace may not show all that matters, as a clause. */
export function unseenCodeDoubt(trace: Trace, objects: Objects): string | undefined {
  const unfollowed = trace.calls.filter((call) => !call.request);
  const getsObject = ({ args }: TracedCall) => args.some((arg) => objects.holdsObject(arg));

  const [decorator] = [...trace.reached].flatMap((node) =>
    ts.canHaveDecorators(node) ? (ts.getDecorators(node) ?? []) : [],
  );
  if (decorator) return `the decorator ${decorator.getText().split("(")[0]} may check for pause`;
  const assertion = unfollowed.map(calleeName).find((name) => THROWS_OR_WAITS.test(name) && isNamedLikePause(name));
  if (assertion) return `${assertion}, which can't be resolved, may stop it`;

  const writes = trace.calls.some((call) => call.writes);
  const isWrapper = ({ callee }: TracedCall) => callee.type === "result" && handlerIn(callee) !== undefined;
  const receiver = unfollowed.find((each) => (isWrapper(each) || (!writes && !isInert(each))) && getsObject(each));
  if (receiver) return `its object goes to ${calleeText(receiver.node)}, which can't be resolved`;
  if (writes) return undefined;

  const worker = unfollowed.find(
    (call) => calleeName(call) === "emit" || (ts.isAwaitExpression(call.node.parent) && !isInert(call)),
  );
  if (worker) return `it calls ${calleeText(worker.node)}, which can't be followed and may write`;
  const queue = queueFilledBy(trace);
  return queue && `it fills ${queue}, and what drains that is not followed`;
}

/** Only its name tells a queue from a cache. */
function queueFilledBy({ reached }: Trace): string | undefined {
  for (const node of [...reached].flatMap((each) => [...descendants(each)])) {
    if (!ts.isPropertyAccessExpression(node) || !/^(push|add|set|enqueue)$/.test(node.name.text)) continue;
    const owner = lastName(node.expression);
    if (owner !== undefined && QUEUE.test(owner)) return owner;
  }
  return undefined;
}
