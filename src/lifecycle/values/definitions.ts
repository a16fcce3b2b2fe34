// Follows a value back to its definition. A variable that is assigned once stands for the assigned expression.
import type { Span } from "../../model/lines.js";
import type { Operand } from "../../syntax/control-facts.js";
import { type CallFact, type PlaceId, type PlacePath, pathOf } from "../../syntax/flow-facts.js";
import type { FlowFile } from "./graph.js";

export function isReassigned(file: FlowFile, place: PlaceId): boolean {
  return file.usesOf(file.slotOf(place)).some((use) => use.kind === "write" && use.place === place);
}

/** The expression assigned to a variable, if there is exactly one. */
export function definitionOf(file: FlowFile, place: PlaceId): Operand | undefined {
  const { kind, initial } = file.place(place);
  if (kind !== "local" && kind !== "module") return undefined;
  const moves = file.movesInto(place).filter((move) => move.kind !== "type");
  const [[move], assignments] = [moves, file.assignmentsTo(place)];
  if (moves.length > 1 || assignments.length > 1 || isReassigned(file, place)) return undefined;
  if (!move) return assignments[0]?.value;
  if (move.kind === "destructure" && assignments.length > 0) return undefined;
  const { start, end } = assignments[0]?.value ?? initial ?? { start: move.at, end: move.at };
  return { start, end, place: move.from };
}

/** Follows an expression through single-assignment variables to its definition. */
export function resolved(file: FlowFile, operand: Operand): Operand {
  const seen = new Set([operand.place]);
  for (let current = operand; ; ) {
    const next = current.place === undefined || file.testAt(current) ? undefined : definitionOf(file, current.place);
    if (!next || (next.place !== undefined && seen.has(next.place))) return current;
    seen.add(next.place);
    current = next;
  }
}

export const originOf = (file: FlowFile, place: PlaceId): PlaceId =>
  resolved(file, { start: 0, end: 0, place }).place ?? place;

/** The call whose result a place holds, directly or through variables. */
export function definingCall(file: FlowFile, place: PlaceId | undefined): CallFact | undefined {
  return place === undefined ? undefined : file.producerOf(originOf(file, place));
}

/** Every call whose result is assigned to a variable or field. */
export function callsInto(file: FlowFile, place: PlaceId): CallFact[] {
  return file.movesInto(place).flatMap(({ from }) => definingCall(file, from) ?? []);
}

/** Expands aliases: after `const node = this.node`, `node.style` gives `this.node.style`. Stops at temporaries. */
export function accessPathOf(file: FlowFile, place: PlaceId): PlacePath {
  let path = pathOf(file.flow, place);
  for (const seen = new Set<PlaceId>(); !seen.has(path.slot); ) {
    seen.add(path.slot);
    const source = definitionOf(file, path.slot)?.place;
    const outer = source === undefined ? undefined : pathOf(file.flow, source);
    if (outer && file.place(outer.slot).kind !== "temporary")
      path = { slot: outer.slot, fields: [...outer.fields, ...path.fields] };
  }
  return path;
}

export function spellPath(file: FlowFile, { slot, fields }: PlacePath): string {
  return [file.place(slot).name, ...fields].filter(Boolean).join(".");
}

/** The names in a chain of calls: `log.WithField.Info` for `log.WithField(k, v).Info(text)`. */
export function calleePathOf(file: FlowFile, call: CallFact): string {
  const names: string[] = [];
  for (let link: CallFact | undefined = call; link; link = file.producerOf(file.slotOf(link.callee)))
    names.unshift(file.spell(link.callee));
  return names.join(".");
}

/** Whether a place is an object or list literal. */
export function isLiteral(file: FlowFile, place: PlaceId | undefined): boolean {
  const own = place === undefined || file.producerOf(place) ? [] : file.cell(place).own;
  return own?.some(({ kind }) => kind === "object") ?? false;
}

/** Whether a place is `this`, which in the methods of an object literal is the literal's own temporary. */
export function isSelf(file: FlowFile, place: PlaceId | undefined): boolean {
  const kind = place === undefined ? undefined : file.place(place).kind;
  if (place === undefined || kind !== "temporary") return kind === "self";
  return isLiteral(file, place) && file.usesOf(place).some(({ fn }) => fn !== file.place(place).owner);
}

/** A decorator's implicit call has the span of the function that it decorates. */
export const decorates = (call: CallFact, fn: Span): boolean => call.start === fn.start && call.end === fn.end;

/** A JSX element is a call whose one argument, its attributes, starts where the call does. */
export const isElement = (call: CallFact): boolean => call.arguments[0]?.start === call.start;

/** The text of a variable's initialiser, or else its name and type. */
export function declarationOf(file: FlowFile, place: PlaceId): string {
  const { at, initial } = file.place(place);
  const rest = file.code.text.slice(at, file.source.lines.endOf(file.lineAt(at)));
  return initial ? file.textOf(initial).replace(/^[(\s]+/, "") : rest.replace(/[,)].*/s, "");
}
