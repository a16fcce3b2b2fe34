// Whether what a listener is put on is still there when its hook, its owner or its call has ended.
import type { CallFact, PlaceId } from "../../syntax/flow-facts.js";
import { accessPathOf, callsInto, isReassigned, originOf, spellPath } from "../values/definitions.js";
import {
  type CallSite,
  calleeName,
  callerOf,
  type FlowFile,
  type FunctionValue,
  type LibraryCall,
} from "../values/graph.js";
import { cleanupsOf, type Owner, returnsSomething, runsAgain } from "./components.js";
import { emitterKeyOf, emitterOf, emitterPathOf, isOnGlobal } from "./listeners.js";

/** The calls that give a variable its value, or the whole of which that is a part. */
function makersOf(file: FlowFile, slot: PlaceId): CallFact[] {
  const maker = file.producerOf(file.slotOf(originOf(file, slot)));
  return maker ? [maker] : callsInto(file, slot);
}

export function outlastsHook(start: CallSite, hooks: readonly FunctionValue[]): boolean {
  const { file, call } = start;
  const { slot, fields } = emitterPathOf(start);
  const { kind, owner } = file.place(slot);
  const isMadeHere = file.movesInto(slot).some(({ fn, kind }) => kind === "assign" && fn === call.fn);
  // What lies deep inside another module's object may be replaced at any time.
  if (kind === "import" || kind === "module") return !isMadeHere && fields.length <= 1;
  if (kind === "global") return true;
  if (kind === "parameter") return hooks.some(({ fact }) => fact.parent === owner);
  const hook = callerOf(start);
  if (!hooks.includes(hook)) return false;
  if (kind === "self") return file.looksLike("lentMembers", fields[0]);
  const [maker] = makersOf(file, slot);
  const isOwn = owner === hook.id;
  if (maker && file.says(maker, "findsElement"))
    return !returnsSomething(hook) && runsAgain(hook) && !(isOwn && file.says(maker, "fresh"));
  // An object that the hook constructs may have nothing but the hook to keep it alive.
  if (isOwn && (!maker || maker.constructs || isReassigned(file, slot))) return false;
  if (!returnsSomething(hook)) return true;
  // A cleanup may well close whatever the listener sits on.
  const cleanups = cleanupsOf(hook);
  const isNamed = cleanups.some(
    (each) => each.file === file && file.usesIn(each.fact).some(({ place }) => file.slotOf(place) === slot),
  );
  if (!maker || isNamed || call.usage !== "discarded" || cleanups.some(({ outgoing }) => outgoing.length > 0))
    return false;
  const isFromPage = isOwn && isOnGlobal({ file, call: maker }) && file.takersOf(slot).length === 0;
  return (
    isFromPage ||
    (!isOwn &&
      file.looksLike("contextHooks", calleeName({ file, call: maker })) &&
      file.usesIn(hook.fact).filter(({ place }) => file.slotOf(place) === slot).length === 1)
  );
}

/** The object listens to something that its maker gave it, and does nothing to that when it goes but take off other listeners. */
export function isLentTo(start: LibraryCall, { cleanups }: Owner): boolean {
  const { file } = start;
  const emitter = emitterOf(start);
  const { slot, fields } = emitterPathOf(start);
  if (emitter === undefined || fields.length > 1) return false;
  // What can be started again after its `stop` is only paused by that.
  const [cleanup] = cleanups;
  const canRestart =
    cleanup?.file.unitOf(cleanup.id)?.name === "stop" &&
    file.facts.units.some(({ name, role }) => role === "method" && name === "start");
  if (canRestart && file.unitOf(start.call.fn)?.isConstructor) return false;
  const isGiven = (place: PlaceId) =>
    file.place(place).kind === "parameter" && file.unitOf(file.place(place).owner)?.isConstructor === true;
  const source = originOf(file, emitter);
  const aliases = [emitterKeyOf(start), ...file.movesOutOf(source).map(({ to }) => file.spell(to))];
  const atEnd = [...cleanups]
    .flatMap((fn) => (fn.file === file ? file.within(fn.id, "calls") : []))
    .filter(({ callee }) => aliases.includes(spellPath(file, accessPathOf(file, file.place(callee).base ?? callee))));
  const onlyRemoves = atEnd.every((call) => call.arguments.length > 1 && file.hasEffect(call, "cancels"));
  return (
    onlyRemoves &&
    ((fields.length === 0 && isGiven(slot)) || file.movesInto(source).some(({ from }) => isGiven(file.slotOf(from))))
  );
}

/** It comes from the caller, and is not gone with the one request that the call serves. */
export function outlastsCall(start: LibraryCall): boolean {
  const { file, call } = start;
  const { slot, fields } = emitterPathOf(start);
  if (file.looksLike("requestParts", emitterKeyOf(start))) return false;
  const [member] = fields;
  // A member is the caller's too, unless this function makes it or runs only once.
  if (file.place(slot).kind === "self" && member !== undefined)
    return (
      !file.within(call.fn, "moves").some(({ to }) => file.place(to).name === member) &&
      !file.unitOf(call.fn)?.isConstructor
    );
  const sources = new Set([slot]);
  for (const source of sources)
    for (const { kind, from } of file.place(source).kind === "self" ? [] : file.movesInto(source))
      if (kind !== "type") sources.add(file.slotOf(from));
  return [...sources].some((source) => file.place(source).kind === "parameter");
}
