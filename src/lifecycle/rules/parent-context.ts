// Which context another one was made from, by the calls that add a value or a deadline to it.
import { type CallFact, type PlaceId, spell } from "../../syntax/flow-facts.js";
import type { FunctionValue } from "../values/graph.js";

/** What a place goes back to at an offset of a function. Nothing, where the tie was cut or the function ends it itself. */
export function parentContextOf(fn: FunctionValue, place: PlaceId, offset: number, depth = 2): PlaceId | undefined {
  const { file } = fn;
  const { name } = file.place(place);
  const earlier = file.movesInto(place).filter((move) => move.fn === fn.id && move.kind !== "type" && move.at < offset);
  const last = earlier.toSorted((a, b) => a.at - b.at).at(-1);
  if (last)
    return !name || file.follows("contextNames", name) ? parentContextOf(fn, last.from, last.at, depth) : undefined;
  const maker = file.producerOf(place);
  if (!maker) return place;
  const parent = maker.arguments[0]?.place;
  return parent !== undefined && addsToParent(fn, maker, depth)
    ? parentContextOf(fn, parent, offset, depth)
    : undefined;
}

function addsToParent({ file, id }: FunctionValue, maker: CallFact, depth: number): boolean {
  const cancels = file.movesOutOf(maker.results[1] ?? -1).flatMap(({ to }) => file.usesOf(to));
  const isEndedHere = cancels.some((use) => use.fn === id && use.kind !== "write");
  if (file.modelsOf(maker).some(({ mustKeep }) => mustKeep) && isEndedHere) return false;
  if (file.follows("detachingCalls", spell(file.flow, maker.callee))) return false;
  return file.invocationsAt(maker).every(({ target }) => {
    const { parameters, results, end } = target.fact;
    const parent = depth > 0 && results[0] !== undefined && parentContextOf(target, results[0], end, depth - 1);
    return parent === parameters[0]?.place;
  });
}
