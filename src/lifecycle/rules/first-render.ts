// The `stale-closure` findings for what a hook takes in the first render only.
import { type CallFact, spell } from "../../syntax/flow-facts.js";
import { calleeName } from "../retention/chain.js";
import type { LibraryCall } from "../values/graph.js";
import { functionIn, keptByMemo, keptIn, usesOfCallback } from "./kept-code.js";
import { Render } from "./render.js";
import type { Hazard } from "./rule.js";

/** A ref or a state is made of a closure once, and nothing ever gives it a newer one. */
export function* fromFirstRender(hook: LibraryCall): Generator<Hazard> {
  const { file, call } = hook;
  const [given] = call.arguments;
  if (!given || isRenewed(hook)) return;
  const render = new Render(file, call.fn, { start: call.end, end: call.end });
  const body = functionIn(file, given);
  const laterCall = laterCallOf(hook);
  // To take the content at once, as in `useRef(onSave).current`, is to ask for the first.
  const isHandler =
    holderOf(hook) !== undefined &&
    !hook.symbol.model.stateful &&
    given.place !== undefined &&
    file.follows("handlerNames", file.place(given.place).name);
  const isInitialiser = body && hook.symbol.model.stateful && file.isFunctionLiteral(given.place ?? call.callee);
  const spans = body ? (isInitialiser ? keptByMemo(body) : keptIn(file, given)) : laterCall || isHandler ? [given] : [];
  const stale = usesOfCallback(file, spans, call.fn, render.listed).find((use) => render.goesStale(use));
  if (!stale) return;
  const { name } = file.place(file.slotOf(stale.place));
  yield {
    rule: "stale-closure",
    severity: "warning",
    file,
    at: stale.start,
    problem: `${calleeName(hook)} keeps the ${name} of the first render, and is never given a later one`,
    advice: "Keep the latest in a ref that each render updates.",
    subject: body,
    links: laterCall && [{ file, at: laterCall.nameAt, step: `called as ${spell(file.flow, laterCall.callee)}` }],
  };
}

const holderOf = ({ file, call }: LibraryCall) => file.movesOfResult(call)[0]?.to;

/** Its content is written, or it goes to code that may write it. */
function isRenewed(hook: LibraryCall): boolean {
  const { file, call } = hook;
  const holder = holderOf(hook);
  if (holder === undefined)
    return file.flow.moves.filter(({ from }) => file.slotOf(from) === call.results[0]).length > 1;
  return file.usesOf(holder).some(({ kind, place }) => kind === "write" || place === holder);
}

function laterCallOf(hook: LibraryCall): CallFact | undefined {
  const holder = holderOf(hook);
  return holder === undefined ? undefined : hook.file.callsOn(holder).find(({ fn }) => fn !== hook.call.fn);
}
