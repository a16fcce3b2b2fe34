// Decides who owns an event emitter, and so whether it outlives the owner of a listener on it.
import { groupBy, remember } from "../../model/collections.js";
import type { CallFact, Move, PlaceId } from "../../syntax/flow-facts.js";
import { accessPathOf, callsInto, definingCall, isSelf, originOf, spellPath } from "../values/definitions.js";
import { calleeName, type FlowFile, type LibraryCall } from "../values/graph.js";
import { isHook, isRender, type Owner } from "./components.js";
import { emitterKeyOf, emitterOf, emitterPathOf } from "./listeners.js";

/**
 * `borrowed`: a global, an import, or a value passed to the owner. `fetched`: the result of a global or imported
 * function.
 * `view`: one of a component's elements. Any other emitter is assumed to end with the listener's owner.
 */
export type Source = "borrowed" | "fetched" | "view" | undefined;

const memberStores = new WeakMap<FlowFile, Map<string, Move[]>>();

function storesInto(file: FlowFile, member: string): Move[] {
  const isToMember = ({ kind, to }: Move) => kind === "assign" && isSelf(file, file.place(to).base);
  const all = remember(memberStores, file, () =>
    groupBy(file.flow.moves.filter(isToMember), ({ to }) => file.place(to).name),
  );
  return all.get(member) ?? [];
}

export function sourceOf(file: FlowFile, place: PlaceId, seen = new Set<PlaceId>()): Source {
  if (seen.has(place)) return undefined;
  seen.add(place);
  const { slot, fields } = accessPathOf(file, place);
  const [{ kind, owner }, [member = ""]] = [file.place(slot), fields];
  if (fields.some((field) => file.looksLike("pageMembers", field))) return "borrowed";
  if (isSelf(file, slot)) {
    if (!member || file.looksLike("viewMembers", member)) return member ? "view" : undefined;
    const [store] = storesInto(file, member);
    const isMade = store && definingCall(file, store.from)?.constructs;
    if (store && (isMade || !file.looksLike("borrowedMembers", member))) return sourceOf(file, store.from, seen);
    // A class may inherit an unassigned member, but an object literal must get it from outside.
    return kind !== "self" || file.looksLike("borrowedMembers", member) ? "borrowed" : undefined;
  }
  if (kind === "parameter") {
    const isKept = file.movesOutOf(slot).some(({ to }) => isSelf(file, file.place(to).base));
    const [fn, unit] = [file.function(owner), file.unitOf(owner)];
    const isFactory = () => file.closuresIn(owner).some((each) => isHook(each, "unmounts"));
    const takesProps = () => isRender(fn) || file.within(owner, "calls").some((call) => file.modelSays(call, "mounts"));
    return unit?.isConstructor || (isKept && unit?.role === "method") || takesProps() || isFactory()
      ? "borrowed"
      : undefined;
  }
  const isAssigned = file.movesInto(slot).some(({ fn, kind }) => kind === "assign" && fn !== owner);
  // A deep member of another module's object, or a variable that functions assign, may be replaced at any time.
  if (kind === "import" || (kind === "module" && !file.language.lifecycle.topLevelMounts))
    return isAssigned || fields.length > 1 ? undefined : "borrowed";
  if (kind === "global") return "borrowed";
  const [maker = file.producerOf(file.slotOf(originOf(file, slot)))] = callsInto(file, slot);
  return maker && sourceOfResult(file, maker, seen);
}

function sourceOfResult(file: FlowFile, maker: CallFact, seen: Set<PlaceId>): Source {
  const [name, { base }] = [calleeName({ file, call: maker }), file.place(maker.callee)];
  if (maker.constructs || file.modelSays(maker, "fresh")) return undefined;
  if (file.modelSays(maker, "findsElement")) return "view";
  if (file.looksLike("hooks", name)) return "borrowed";
  if (base !== undefined && file.looksLike("pipes", name)) {
    const ends = file.callsIn(maker).some((call) => file.looksLike("limiters", calleeName({ file, call })));
    return ends ? undefined : sourceOf(file, base, seen);
  }
  return ["global", "import"].includes(file.rootKindOf(maker.callee)) ? "fetched" : undefined;
}

/** Whether a listener's emitter comes from outside its owner, and no cleanup does anything that could end it. */
export function outlivesOwner(start: LibraryCall, { cleanups }: Owner, isInHook: boolean): boolean {
  const { file } = start;
  const emitter = emitterOf(start);
  const source = emitter === undefined ? "borrowed" : sourceOf(file, emitter);
  if (source !== "borrowed" && !(source === "fetched" && isInHook)) return false;
  const { slot, fields } = emitterPathOf(start);
  if (emitter === undefined || file.place(slot).kind === "global") return true;
  const holder = { slot, fields: fields.slice(0, isSelf(file, slot) ? 1 : 0) };
  const copies = file.movesOutOf(originOf(file, emitter)).map(({ to }) => file.spell(to));
  const names = [spellPath(file, holder), ...copies].filter(Boolean);
  const isIt = (place: PlaceId) =>
    names.some((name) => `${spellPath(file, accessPathOf(file, place))}.`.startsWith(`${name}.`));
  const mayEnd = (call: CallFact) => {
    if (call.arguments.some(({ place }) => place !== undefined && isIt(place))) return source === "fetched";
    const isOther = file.modelSays(call, "emits") || (call.arguments.length > 1 && file.hasEffect(call, "cancels"));
    return isIt(call.callee) && !isOther;
  };
  return ![...cleanups].some((fn) => fn.file === file && file.within(fn.id, "calls").some(mayEnd));
}

/** Whether a listener's emitter comes from the caller, and does not end with the one request being served. */
export function outlivesCall(start: LibraryCall): boolean {
  const { file, call } = start;
  const { slot, fields } = emitterPathOf(start);
  if (file.looksLike("requestParts", emitterKeyOf(start))) return false;
  const [member] = fields;
  // A member outlives the call too, unless this function assigns it or is a constructor.
  if (isSelf(file, slot) && member !== undefined)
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
