// Decides where an event emitter comes from, and so whether it outlives the owner of a listener on it.
import { groupBy, remember } from "../../model/collections.js";
import { covers } from "../../model/lines.js";
import type { CallFact, Move, PlaceId } from "../../syntax/flow-facts.js";
import { accessPathOf, callsInto, definingCall, isSelf, originOf, spellPath } from "../values/definitions.js";
import { calleeName, type FlowFile, type LibraryCall } from "../values/graph.js";
import { emitterOf, emitterPathOf } from "./listeners.js";
import type { Owner } from "./owners.js";

/**
 * `shared`: a global, an import or a module's constant. `lent`: passed to the owner, which keeps it.
 * `passed`: any other parameter. `fetched`: the result of a global or imported function.
 * `view`: one of a component's elements. `member`: any other member of `this`. `own`: made here, or unknown.
 */
export type Source = "shared" | "lent" | "passed" | "fetched" | "view" | "member" | "own";

export function sourceOf(start: LibraryCall, owner: Owner): Source {
  const emitter = emitterOf(start);
  return emitter === undefined ? "shared" : sourceOfPlace(start.file, emitter, owner, new Set());
}

const memberStores = new WeakMap<FlowFile, Map<string, Move[]>>();

function storesInto(file: FlowFile, member: string): Move[] {
  const isToMember = ({ kind, to }: Move) => kind === "assign" && isSelf(file, file.place(to).base);
  const all = remember(memberStores, file, () =>
    groupBy(file.flow.moves.filter(isToMember), ({ to }) => file.place(to).name),
  );
  return all.get(member) ?? [];
}

function sourceOfPlace(file: FlowFile, place: PlaceId, owner: Owner, seen: Set<PlaceId>): Source {
  if (seen.has(place)) return "own";
  seen.add(place);
  const { slot, fields } = accessPathOf(file, place);
  const [{ kind, owner: fn }, [member = ""]] = [file.place(slot), fields];
  const isOfPage = fields.slice(isSelf(file, slot) ? 1 : 0).some((field) => file.looksLike("pageMembers", field));
  if (kind === "global" || isOfPage) return "shared";
  if (isSelf(file, slot)) {
    if (!member || fields.some((field) => file.looksLike("viewMembers", field))) return member ? "view" : "own";
    const stores = storesInto(file, member);
    if (stores.some(({ from }) => definingCall(file, from)?.constructs)) return "member";
    if (file.looksLike("borrowedMembers", member)) return "lent";
    const sources = stores.map(({ from }) => sourceOfPlace(file, from, owner, seen));
    // A class may inherit an unassigned member, but an object literal must get it from outside.
    return sources.find((each) => each !== "own") ?? (stores.length > 0 || kind === "self" ? "member" : "lent");
  }
  if (kind === "parameter") {
    const isKept = file.movesOutOf(slot).some(({ to }) => isSelf(file, file.place(to).base));
    const unit = file.unitOf(fn);
    // What a connection's handler receives ends with the connection.
    const { fact } = file.function(fn);
    const isForOwner = fact === owner.scope ? owner.kind !== "connection" : covers(fact, owner.scope);
    const isLent = unit?.isConstructor || (isKept && unit?.role === "method") || isForOwner;
    return isLent ? "lent" : "passed";
  }
  const isAssigned = file.movesInto(slot).some((move) => move.kind === "assign" && move.fn !== fn);
  // A deep member of another module's object, or a variable that functions assign, may be replaced at any time.
  if (kind === "import" || (kind === "module" && !file.language.lifecycle.topLevelMounts))
    return isAssigned || fields.length > 1 ? "own" : "shared";
  const [maker = file.producerOf(file.slotOf(originOf(file, slot)))] = callsInto(file, slot);
  if (!maker) {
    const moves = file.movesInto(slot).filter((move) => move.kind !== "type");
    return moves.map(({ from }) => sourceOfPlace(file, from, owner, seen)).find((each) => each !== "own") ?? "own";
  }
  const [name, { base }] = [calleeName({ file, call: maker }), file.place(maker.callee)];
  if (maker.constructs || file.modelSays(maker, "fresh")) return "own";
  if (file.modelSays(maker, "findsElement")) return "view";
  if (file.looksLike("hooks", name) || file.looksLike("lenders", name)) return "lent";
  if (base !== undefined && file.looksLike("pipes", name)) {
    const ends = file.callsIn(maker).some((call) => file.looksLike("limiters", calleeName({ file, call })));
    return ends ? "own" : sourceOfPlace(file, base, owner, seen);
  }
  return ["global", "import"].includes(file.rootKindOf(maker.callee)) ? "fetched" : "own";
}

/** Whether a cleanup may end a listener's emitter, or remove all of its listeners. */
export function endsWithOwner(start: LibraryCall, { cleanups }: Owner, source: Source): boolean {
  const { file } = start;
  const [emitter, { slot, fields }] = [emitterOf(start), emitterPathOf(start)];
  const isGlobal = file.place(slot).kind === "global";
  if (emitter === undefined || (isGlobal && fields.length === 0)) return false;
  const holder = { slot, fields: isGlobal ? fields : fields.slice(0, isSelf(file, slot) ? 1 : 0) };
  const copies = file.movesOutOf(originOf(file, emitter)).map(({ to }) => file.spell(to));
  const names = [spellPath(file, holder), ...copies].filter(Boolean);
  const isIt = (place: PlaceId) =>
    names.some((name) => `${spellPath(file, accessPathOf(file, place))}.`.startsWith(`${name}.`));
  const mayEnd = (call: CallFact) => {
    if (call.arguments.some(({ place }) => place !== undefined && isIt(place))) return source === "fetched";
    return (
      isIt(call.callee) &&
      file.looksLike("enders", calleeName({ file, call })) &&
      !(call.arguments.length > 1 && file.hasEffect(call, "cancels"))
    );
  };
  return [...cleanups].some((fn) => fn.file === file && file.within(fn.id, "calls").some(mayEnd));
}
