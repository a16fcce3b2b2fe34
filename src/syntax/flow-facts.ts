// What every language is lowered to. Ids are positions in one file's tables; offsets count UTF-16 units.
import { itemAt } from "../model/collections.js";
import type { Span } from "../model/lines.js";
import type { Control } from "./control-facts.js";

export type PlaceId = number;
export type FunctionId = number;

/** The file's top level, as a function. */
export const TOP_LEVEL: FunctionId = 0;
/** The object whose fields are the file's exports. */
export const EXPORTS: PlaceId = 0;
/** The field that stands for every element of a collection. */
export const ELEMENT = "[]";
/** The member that a call of a class runs. */
export const CONSTRUCTOR = "<new>";
/** The export that stands for the module itself. */
export const DEFAULT_EXPORT = "default";

export type SlotKind = "local" | "parameter" | "self" | "module" | "import" | "global" | "temporary";

/** A variable or temporary (a slot), or a field of another place. Each has one id in its file. */
export interface Place {
  kind: SlotKind | "field";
  /** Empty for a temporary. */
  name: string;
  /** For a field, the place that it is read from. */
  base?: PlaceId;
  /** The function that declares the slot. */
  owner: FunctionId;
  /** Where it is declared, or first used. */
  at: number;
  /** For a block-scoped variable, the start of its block. */
  block?: number;
  /** Its initializer. */
  initial?: Span;
  /** Where the language closes its value, as at the end of a `using` block. */
  closedAt?: number;
  /** It is static, or refers to something outside its function. */
  outlivesFunction?: boolean;
  reference?: "constant" | "mutable";
  /** Its members are reached through a pointer. */
  isPointer?: boolean;
  /** It is bound to the first element of a list. */
  isFirstElement?: boolean;
}

export interface Parameter {
  place: PlaceId;
  /** Empty where the parameter is destructured. */
  name: string;
  /** Takes the remaining arguments as its elements. */
  rest: boolean;
}

/** The capture modes of closures. If two apply to the same span, the one listed first wins. */
export const HOLDS = ["weak", "unowned", "copy", "move", "reference"] as const;
export type Hold = (typeof HOLDS)[number];

/** The variables used in this span are captured in this mode. */
export interface Holding extends Span {
  by: Hold;
}

export interface FunctionFact extends Span {
  /** The top level is its own parent. */
  parent: FunctionId;
  /** The place whose value is the function itself. */
  value: PlaceId;
  parameters: Parameter[];
  /** One place for each value that it returns. */
  results: PlaceId[];
  async: boolean;
  /** Reading its property runs it. */
  isGetter?: boolean;
  /** The capture modes that the code declares, the narrowest span first. */
  holdings?: Holding[];
}

/** An object, list or class that the code creates. A class also represents its instances. */
export interface Allocation {
  place: PlaceId;
  kind: "object" | "class";
}

/** `type` gives a place the values of its declared type. With `inherit`, `to` gains the fields of `from`. */
export type MoveKind = "assign" | "property" | "destructure" | "return" | "export" | "pass" | "type" | "inherit";

export interface Move {
  kind: MoveKind;
  from: PlaceId;
  to: PlaceId;
  fn: FunctionId;
  at: number;
  /** The offset at which the value has been evaluated. */
  end: number;
}

export interface Argument extends Span {
  /** Absent for an argument that has no place, such as a literal. */
  place?: PlaceId;
  /** The keyword, for a keyword argument. */
  name?: string;
  /** A trailing closure. It binds to the last parameter, even if earlier ones are omitted. */
  trailing?: boolean;
  /** A spread argument. `place` is then the list's element field. */
  spread?: boolean;
}

export interface CallFact extends Span {
  fn: FunctionId;
  callee: PlaceId;
  /** The offset of the callee's last name, such as `c` in `a.b.c()`. */
  nameAt: number;
  arguments: Argument[];
  results: PlaceId[];
  usage: "used" | "awaited" | "returned" | "discarded";
  /** It is written as a constructor call, as with `new`. */
  constructs?: boolean;
  /** Its result is explicitly discarded, as with `void`. */
  isVoided?: boolean;
}

/** A whole member chain, such as `ctx.ui.theme`. */
export interface Use extends Span {
  kind: "read" | "write" | "call" | "type";
  place: PlaceId;
  fn: FunctionId;
  /** It takes the address of the place. */
  isAddress?: boolean;
}

export interface ImportFact {
  module: string;
  /** The imported name. Absent for the module as a whole. */
  name?: string;
  /** Set where `import a.b` binds `a`: the module that `place` then holds. */
  head?: string;
  /** Brings all of the module's names into scope. */
  wildcard?: boolean;
  place: PlaceId;
  at: number;
}

export interface FlowFacts {
  places: Place[];
  functions: FunctionFact[];
  allocations: Allocation[];
  moves: Move[];
  calls: CallFact[];
  uses: Use[];
  imports: ImportFact[];
  controls: Control[];
}

export interface PlacePath {
  slot: PlaceId;
  fields: string[];
}

export function pathOf({ places }: FlowFacts, id: PlaceId): PlacePath {
  const fields: string[] = [];
  let slot = id;
  for (let place = itemAt(places, slot); place.base !== undefined; place = itemAt(places, slot)) {
    fields.push(place.name);
    slot = place.base;
  }
  return { slot, fields: fields.reverse() };
}

export function slotOf({ places }: FlowFacts, id: PlaceId): PlaceId {
  let slot = id;
  for (let base = places[slot]?.base; base !== undefined; base = places[slot]?.base) slot = base;
  return slot;
}

/** A place as the source spells it, such as `ctx.ui`. */
export function spell(facts: FlowFacts, id: PlaceId): string {
  const { slot, fields } = pathOf(facts, id);
  return [itemAt(facts.places, slot).name, ...fields].filter(Boolean).join(".").replaceAll(`.${ELEMENT}`, ELEMENT);
}
