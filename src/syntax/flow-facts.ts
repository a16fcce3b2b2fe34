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

/** A slot, or a field of another place. Each exists once a file. */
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
  /** Where the block that confines it starts, unless it lives as long as its function. */
  block?: number;
  /** The expression that it is declared with. */
  initial?: Span;
  /** Where the language closes its value, as at the end of a `using` block. */
  closedAt?: number;
  /** It is static, or a reference to something outside its function. */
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

/** The ways in which a closure can hold what it captures. Where two cover the same text, the earlier one counts. */
export const HOLDS = ["weak", "unowned", "copy", "move", "reference"] as const;
export type Hold = (typeof HOLDS)[number];

/** The variables used in this span are held in this way. */
export interface Holding extends Span {
  by: Hold;
}

export interface FunctionFact extends Span {
  /** The top level is its own parent. */
  parent: FunctionId;
  /** Holds the function itself. */
  value: PlaceId;
  parameters: Parameter[];
  /** One place for each value that it returns. */
  results: PlaceId[];
  async: boolean;
  /** Reading its property runs it. */
  isGetter?: boolean;
  /** Where the language says how a closure holds its captures. The narrowest span comes first. */
  holdings?: Holding[];
}

/** An object, list or class that the code makes. A class stands for its instances too. */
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
  /** Where the value has been evaluated. */
  end: number;
}

export interface Argument extends Span {
  /** Absent where the argument holds nothing that can be followed. */
  place?: PlaceId;
  /** For one passed by keyword. */
  name?: string;
  /** Written after the parentheses, and so for the last parameter whatever is left out before it. */
  trailing?: boolean;
  /** It stands for the elements of a list, and `place` is their field. */
  spread?: boolean;
}

export interface CallFact extends Span {
  fn: FunctionId;
  callee: PlaceId;
  /** The last name of the callee. */
  nameAt: number;
  arguments: Argument[];
  results: PlaceId[];
  usage: "used" | "awaited" | "returned" | "discarded";
  /** It is written as the making of an object, as with `new`. */
  constructs?: boolean;
  /** Its result is discarded in so many words, as with `void`. */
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
  /** The module that `place` holds, where that is only the head of `module`. */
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
