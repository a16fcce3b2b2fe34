import { groupBy, itemAt, remember } from "../../model/collections.js";
import { covers } from "../../model/lines.js";
import {
  ELEMENT,
  type FlowFacts,
  type FunctionFact,
  type FunctionId,
  type Hold,
  type PlaceId,
  pathOf,
  slotOf,
  type Use,
} from "../flow-facts.js";

/** A capture is named by its variable and one member: `ctx.ui`. A method call captures its receiver. */
export function captureName(facts: FlowFacts, { place, kind }: Pick<Use, "place" | "kind">): string {
  const { slot, fields } = pathOf(facts, place);
  const [member] = kind === "call" ? fields.slice(0, -1) : fields;
  const { name } = itemAt(facts.places, slot);
  // A sigil already marks a member of `self`, as in `@owner`.
  if (member?.startsWith("@")) return member;
  return member === undefined || member === ELEMENT || !name ? name || (member ?? "") : `${name}.${member}`;
}

export interface Capture {
  name: string;
  /** It is a local function, which says little about what the closure keeps alive. */
  isFunction: boolean;
  /** Its first use in the closure. */
  use: Use;
  /** Where the language says how the closure holds it. */
  by?: Hold;
}

export const CAPTURED_KINDS = ["local", "parameter", "self"];

/** For each function, the variables of the functions around it that it or its own closures use, in source order. */
export function capturesByFunction(facts: FlowFacts): Map<FunctionId, Map<string, Capture>> {
  const functionValues = new Set(facts.functions.map(({ value }) => value));
  const functionSlots = new Set<PlaceId>(
    facts.moves.filter(({ from }) => functionValues.has(from)).map(({ to }) => to),
  );
  const captures = new Map<FunctionId, Map<string, Capture>>();
  const isCaptured = ({ kind, fn, place }: Use) => {
    const { owner } = itemAt(facts.places, place);
    return kind !== "type" && fn !== owner && CAPTURED_KINDS.includes(itemAt(facts.places, slotOf(facts, place)).kind);
  };
  for (const use of facts.uses.filter(isCaptured).sort((a, b) => a.start - b.start)) {
    const slot = slotOf(facts, use.place);
    const { owner } = itemAt(facts.places, slot);
    const capture = { name: captureName(facts, use), isFunction: functionSlots.has(slot), use };
    // Inner functions have higher ids, so this loop ends even if a query placed the use outside its variable's function.
    for (let fn = use.fn; fn > owner; fn = itemAt(facts.functions, fn).parent) {
      const known = remember(captures, fn, () => new Map<string, Capture>());
      if (known.has(capture.name)) break;
      // A capture list comes before the body, so an entry for the whole variable is known by now.
      const listed = known.get(itemAt(facts.places, slot).name);
      const by = listed?.by ?? holdOf(itemAt(facts.functions, fn), use);
      known.set(capture.name, { ...capture, by });
    }
  }
  return captures;
}

/** How a closure holds a variable, judged by its first use there. */
export function holdOf({ holdings }: FunctionFact, firstUse: Use): Hold | undefined {
  return holdings?.find((holding) => covers(holding, firstUse))?.by;
}

const HOLD_FLAGS: Record<Hold, (variables: string) => string> = {
  weak: (variables) => `weak ${variables}`,
  unowned: (variables) => `unowned ${variables}`,
  copy: (variables) => `${variables} by value`,
  move: (variables) => `${variables} by move`,
  reference: (variables) => `${variables} by reference`,
};

/** The flags for a closure's captures. If all have one mode, the flag for that mode lists no names. */
export function captureFlags(captures: readonly Capture[]): string[] {
  const held = captures.filter(({ isFunction }) => !isFunction);
  const ways = [...groupBy(held, ({ by }) => by)].flatMap(([by, alike]) => {
    const variables = new Set(alike.map(({ name }) => name.split(".")[0]));
    const needsNames = alike.length < held.length || by === "weak" || by === "unowned";
    return by ? [HOLD_FLAGS[by](needsNames ? [...variables].join(" ") : "").trim()] : [];
  });
  return [...held.map(({ name }) => `captures ${name}`), ...ways];
}
