import { itemAt, remember } from "../../model/collections.js";
import { ELEMENT, type FlowFacts, type FunctionId, type PlaceId, pathOf, type Use } from "../flow-facts.js";

/** A capture is named by its variable and one member: `ctx.ui`. A method call captures its receiver. */
export function captureName(facts: FlowFacts, { place, kind }: Pick<Use, "place" | "kind">): string {
  const { slot, fields } = pathOf(facts, place);
  const [member] = kind === "call" ? fields.slice(0, -1) : fields;
  const { name } = itemAt(facts.places, slot);
  return member === undefined || member === ELEMENT || !name ? name || (member ?? "") : `${name}.${member}`;
}

export interface Capture {
  name: string;
  /** It is a local function, which says little about what the closure keeps alive. */
  isFunction: boolean;
}

/** For each function, the variables of the functions around it that it or its own closures use, in source order. */
export function capturesByFunction(facts: FlowFacts): Map<FunctionId, Map<string, Capture>> {
  const functionValues = new Set(facts.functions.map(({ value }) => value));
  const functionSlots = new Set<PlaceId>(
    facts.moves.filter(({ from }) => functionValues.has(from)).map(({ to }) => to),
  );
  const captures = new Map<FunctionId, Map<string, Capture>>();
  for (const use of facts.uses.toSorted((a, b) => a.start - b.start)) {
    const { slot } = pathOf(facts, use.place);
    const { kind, owner } = itemAt(facts.places, slot);
    if (use.kind === "type" || use.fn === owner || !(kind === "local" || kind === "parameter" || kind === "self"))
      continue;
    const capture = { name: captureName(facts, use), isFunction: functionSlots.has(slot) };
    // Ids grow inwards, so this also ends for a use that the queries placed outside its variable's function.
    for (let fn = use.fn; fn > owner; fn = itemAt(facts.functions, fn).parent) {
      const known = remember(captures, fn, () => new Map<string, Capture>());
      if (known.has(capture.name)) break;
      known.set(capture.name, capture);
    }
  }
  return captures;
}
