import { selectArguments } from "../../languages/library-model.js";
import { groupBy, itemAt, uniqueBy } from "../../model/collections.js";
import { covers, type Span } from "../../model/lines.js";
import { type FunctionId, pathOf, spell, type Use } from "../../syntax/flow-facts.js";
import type { FlowFile } from "../values/flow-file.js";
import type { LibraryCall } from "../values/graph.js";
import { cleanupsOf } from "./components.js";
import { fromFirstRender } from "./first-render.js";
import { functionIn, keptBy, usesOfCallback } from "./kept-code.js";
import { Render } from "./render.js";
import type { Hazard, Rule } from "./rule.js";
import { describeStart } from "./starts.js";

/** A callback that is kept across renders reads a prop or state on which its hook does not depend. */
export const staleClosure: Rule = function* ({ program }) {
  for (const hook of program.subjects.flatMap((file) => file.allModelled)) {
    yield* hook.symbol.model.keepsFirst ? fromFirstRender(hook) : pastDependencies(hook);
  }
};

function* pastDependencies(hook: LibraryCall): Generator<Hazard> {
  const { file, call, symbol } = hook;
  const [list] = selectArguments(symbol.model.dependencies, call.arguments);
  const given = list && call.arguments[call.arguments.indexOf(list.argument) - 1];
  const body = given && functionIn(file, given);
  if (!list || !body || !file.textOf(list.argument).startsWith("[")) return;
  const render = new Render(file, call.fn, list.argument);
  const staleIn = (spans: readonly Span[]) =>
    usesOfCallback(file, spans, call.fn, render.listed).filter((use) => render.goesStale(use));
  const kept = keptBy(hook, body, render.listed).flatMap(({ keeper, spans, isBrief }) =>
    staleIn(spans).flatMap((stale) => (isBrief && !callsProp(file, stale) ? [] : { keeper, stale })),
  );
  const cleanups = symbol.model.mounts ? cleanupsOf(body) : [];
  const isCancelled = ({ fn, start }: Use) =>
    file.within(fn, "calls").some((each) => each.arguments[0]?.start === start && file.cancels(each));
  // With no dependencies, a cleanup sees each state as it was before anything happened. A handle in state is always one behind.
  const initial = staleIn(cleanups.map(({ fact }) => fact))
    .filter((stale) => render.isState(file.slotOf(stale.place)) && (render.listed.size === 0 || isCancelled(stale)))
    .map((stale) => ({ keeper: undefined, stale }));
  const isDeliberate = !symbol.model.mounts && silencesLinter(hook);
  const nameOf = ({ place }: Use) =>
    render.listed.has(file.slotOf(place)) ? spell(file.flow, place) : file.place(file.slotOf(place)).name;
  const missing = uniqueBy([...kept, ...initial], ({ stale }) => nameOf(stale));
  // One mend serves all that a function of the component reads.
  for (const together of groupBy(missing, ({ stale }) => outermostIn(file, call.fn, stale.fn)).values()) {
    const { keeper, stale } = itemAt(together, 0);
    const what = together.map((each) => nameOf(each.stale)).join(", ");
    const name = keeper && describeStart(keeper);
    yield {
      rule: "stale-closure",
      severity: isDeliberate ? "info" : "warning",
      file,
      at: stale.start,
      problem: `the ${name ? `callback of ${name}` : "cleanup"} keeps the ${what} of the render that made it, since the dependencies lack ${together.length > 1 ? "them" : what}`,
      advice: "List it as a dependency, or read it from a ref.",
      subject: body,
      links:
        keeper && !covers(keeper.call, stale) ? [{ file, at: keeper.call.nameAt, step: `kept by ${name}` }] : undefined,
    };
  }
}

/** Whoever did that has thought about the dependencies. */
function silencesLinter({ file, call }: LibraryCall): boolean {
  const above = file.source.lines.slice(Math.max(1, file.lineAt(call.start) - 1));
  return (
    file.source.text.slice(call.start, call.end).includes("exhaustive-deps") ||
    /disable-next-line.*exhaustive-deps/.test(above)
  );
}

function outermostIn(file: FlowFile, component: FunctionId, fn: FunctionId): FunctionId {
  const { parent } = file.function(fn).fact;
  return parent <= component ? fn : outermostIn(file, component, parent);
}

function callsProp(file: FlowFile, { kind, place }: Use): boolean {
  const { fields } = pathOf(file.flow, place);
  return kind === "call" && fields.every((field) => file.follows("handlerNames", field));
}
