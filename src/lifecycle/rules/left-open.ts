// The `missing-cleanup` findings for the connections and subscriptions that a component never ends.
import type { CallFact, PlaceId } from "../../syntax/flow-facts.js";
import { calleeName } from "../retention/chain.js";
import { withCallees } from "../summaries/call-graph.js";
import { isDropped } from "../summaries/timing.js";
import { callerOf, type FlowFile } from "../values/flow-file.js";
import { type FunctionValue, isFunction, type LibraryCall } from "../values/graph.js";
import { cleanupsOf, isHook, isRender } from "./components.js";
import { emitterOf, emitterSlotOf, isAssignedHandler } from "./listeners.js";
import type { Owner, Owners } from "./owners.js";
import type { Hazard } from "./rule.js";
import { callbackOf, describeStart } from "./starts.js";

export function* leftOpen(hook: FunctionValue, owner: Owner | undefined): Generator<Hazard> {
  const { file, id, fact } = hook;
  const hasCleanup = fact.results.length > 0;
  if (!owner || (hasCleanup && !onlyCancels(hook))) return;
  for (const start of file.within(id, "calls").flatMap((call) => file.modelled(call))) {
    const isConnection = !hasCleanup && staysOpen(start, owner);
    if (!isConnection && !staysSubscribed(start)) continue;
    yield {
      rule: "missing-cleanup",
      severity: "warning",
      file,
      at: start.call.nameAt,
      problem: `${describeStart(start)} is never ${isConnection ? "closed" : "undone"}, so its callbacks go on running after the effect has ended`,
      advice: "End it in the cleanup.",
      subject: hook,
    };
  }
}

/** A helper returns its own cleanup, and the hook that calls it has none and drops that. */
export function* droppedCleanups(hook: FunctionValue): Generator<Hazard> {
  const { file, fact, outgoing } = hook;
  const cancels = (fn: FunctionValue) => fn.file.within(fn.id, "calls").some((call) => fn.file.cancels(call));
  const returnsCleanup = ({ file: home, fact: { results }, id }: FunctionValue) =>
    results
      .flatMap((result) => home.valuesOf(result).filter(isFunction))
      .some(
        (fn) =>
          fn.file === home && fn.fact.parent === id && fn.incoming.length === 0 && [...withCallees([fn])].some(cancels),
      );
  // Only a hook with dependencies takes what it returns for its cleanup.
  if (fact.results.length > 0 || !hook.incoming.some(({ symbol }) => symbol?.model.dependencies !== undefined)) return;
  for (const { call, symbol, target } of outgoing) {
    if (symbol || call.usage !== "discarded" || !returnsCleanup(target)) continue;
    yield {
      rule: "missing-cleanup",
      severity: "warning",
      file,
      at: call.nameAt,
      problem: `drops the cleanup that ${calleeName({ file, call })} returns, so what that starts goes on after the effect has ended`,
      advice: "Return it from the effect.",
      subject: hook,
    };
  }
}

/** Its cleanup does nothing but clear timers and take listeners off the page. */
function onlyCancels(hook: FunctionValue): boolean {
  const { file } = hook;
  const cleanups = cleanupsOf(hook);
  const cancels = (call: CallFact) =>
    file.modelled(call).some(({ symbol, guessed }) => symbol.model.effect === "cancels" && !guessed);
  return cleanups.length > 0 && cleanups.every((fn) => fn.file === file && file.within(fn.id, "calls").every(cancels));
}

/** A component puts its handler on the page, as in `window.onscroll = follow`, and nothing ever replaces that. */
export function* leftAssigned(file: FlowFile, owners: Owners): Generator<Hazard> {
  for (const start of file.allModelled.filter(isAssignedHandler)) {
    const fn = callerOf(start);
    const write = file.usesIn(start.call).find(({ kind }) => kind === "write");
    if (!write || !(isRender(fn) || isHook(fn, "mounts")) || !owners.of(fn)?.isComponent) continue;
    const slot = file.slotOf(write.place);
    const writes = file.usesOf(slot).filter(({ kind, place }) => kind === "write" && place === write.place);
    if (file.place(slot).kind !== "global" || writes.length > 1 || !callbackOf(start)) continue;
    yield {
      rule: "missing-cleanup",
      severity: "warning",
      file,
      at: write.start,
      problem: `${file.textOf(write)} is never reset, so its handler goes on running after its component is gone`,
      advice: "Add a listener in an effect, and remove it in the cleanup.",
      subject: callbackOf(start),
    };
  }
}

/** Only the hook has the connection, or its component has no cleanup at all. */
function staysOpen({ file, call, symbol }: LibraryCall, { endings }: Owner): boolean {
  if (!symbol.model.opens) return false;
  const holders = file.movesOfResult(call).map(({ to }) => to);
  const staysHere = (holder: PlaceId) =>
    file.place(holder).kind === "local" && file.usesOf(holder).every(({ place }) => place !== holder);
  return holders.length > 0 && (holders.every(staysHere) || endings.size === 0);
}

/** As in `auth.onChange(listener)`, whose result is the means to end it. */
function staysSubscribed(start: LibraryCall): boolean {
  const { file, call, symbol } = start;
  if (!symbol.model.persists || emitterOf(start) === undefined || !callbackOf(start)) return false;
  const isService = ["global", "import"].includes(file.place(emitterSlotOf(start)).kind);
  return isService && isDropped(start) && file.follows("handlerNames", file.place(call.callee).name);
}
