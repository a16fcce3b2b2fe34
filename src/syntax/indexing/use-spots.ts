// The names in each use of the flow facts. Every step of `a.b.c` names something.
import { itemAt } from "../../model/collections.js";
import type { Lines } from "../../model/lines.js";
import { ELEMENT, type FlowFacts, type PlaceId, TOP_LEVEL, type Use } from "../flow-facts.js";
import type { Spot, Usage } from "./sites.js";

const WORD_CHARACTER = /[\p{L}\p{N}_]/u;
const ONE_WORD = /^[\p{L}_$][\p{L}\p{N}_]*$/u;

export function useSpotsOf(flow: FlowFacts, text: string, lines: Lines): Spot[] {
  const exports = flow.moves.filter(({ kind }) => kind === "export");
  const exported = new Set(exports.map(({ from, at }) => `${from}@${lines.lineAt(at)}`));
  const imported = new Set(flow.imports.map(({ place }) => place));
  const unpacked = flow.moves.filter(
    ({ kind, from }) => kind === "destructure" && imported.has(itemAt(flow.places, from).base ?? -1),
  );
  const importsAt = new Set(unpacked.map(({ at }) => at));
  const usageOf = ({ kind, place, fn, start, end }: Use): Usage => {
    if (fn === TOP_LEVEL && kind !== "call" && exported.has(`${place}@${lines.lineAt(start)}`)) return "export";
    if (importsAt.has(start)) return "import";
    // `go f()` and `defer f()` are lowered as a read of `f`, but count as calls.
    return kind === "read" && text[end] === "(" ? "call" : kind;
  };
  const spots: Spot[] = [];
  // `flatMap` is several times slower, and a file has thousands of uses.
  for (const use of flow.uses) spots.push(...stepsOf(use, usageOf(use), flow, text.slice(use.start, use.end)));
  return spots;
}

function stepsOf({ place: last, start }: Use, usage: Usage, { places }: FlowFacts, source: string): Spot[] {
  const chain = withoutIndexes(source);
  const spots: Spot[] = [];
  let before = chain.length;
  for (let place: PlaceId | undefined = last; place !== undefined; place = itemAt(places, place).base) {
    const { name, base } = itemAt(places, place);
    const isFirst = base === undefined && before > 0 && chain.startsWith(name) && isWordAt(chain, name, 0);
    // A step may have no name, or one that syntax only implies.
    const at = name === "" || name === ELEMENT ? -1 : isFirst ? 0 : lastWordIn(chain, name, before);
    if (at === -1) continue;
    const qualifies = place !== last;
    spots.push({ place, usage: qualifies && usage !== "type" ? "read" : usage, at: start + at, qualifies });
    before = at;
  }
  // `super`, `Self` and their like stand for a type without spelling its name.
  return spots.length === 0 && ONE_WORD.test(chain) ? [{ place: last, usage, at: start }] : spots;
}

/** Blanks index expressions, whose names are separate uses. A string index stays, since it names a member. */
function withoutIndexes(chain: string): string {
  if (!chain.includes("[")) return chain;
  let depth = 0;
  return chain.replace(/\[(["':]\w+["']?\])?|\]|[^[\]]+/g, (piece, key: string | undefined) => {
    if (piece === "]") depth--;
    else if (piece.startsWith("[") && !key) depth++;
    return depth > 0 ? " ".repeat(piece.length) : piece;
  });
}

const isWordAt = (text: string, word: string, at: number) =>
  !WORD_CHARACTER.test(text.charAt(at - 1) + text.charAt(at + word.length));

/** The last whole-word occurrence of `word` before an offset, or -1. */
function lastWordIn(text: string, word: string, before: number): number {
  for (let from = before - word.length; from >= 0; ) {
    const at = text.lastIndexOf(word, from);
    if (at === -1 || isWordAt(text, word, at)) return at;
    from = at - 1;
  }
  return -1;
}
