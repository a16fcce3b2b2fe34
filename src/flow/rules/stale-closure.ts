import { selectArguments } from "../../languages/library-model.js";
import { covers, type Span } from "../../model/lines.js";
import { ELEMENT, type PlaceId, pathOf, type Use } from "../../syntax/flow-facts.js";
import type { FlowFile } from "../flow-file.js";
import type { FunctionValue, LibraryCall } from "../graph.js";
import { callbackOf, describeStart } from "./cleanup.js";
import type { Rule } from "./rule.js";

/** An effect keeps a callback running that reads a prop or state on which the effect does not depend. */
export const staleClosure: Rule = function* ({ program }) {
  for (const file of program.subjects) {
    const modelled = file.allModelled;
    for (const effect of modelled) {
      const [list] = selectArguments(effect.symbol.model.dependencies, effect.call.arguments);
      const body = callbackOf(effect);
      if (!list || body?.file !== file || !file.textOf(list.argument).startsWith("[")) continue;
      const listed = new Set(file.usesIn(list.argument).map((use) => file.slotOf(use.place)));
      for (const start of modelled.filter(({ call, symbol }) => symbol.model.repeats && covers(body.fact, call))) {
        const stale = usesOfCallback(start, effect.call.fn, listed).find(
          (use) =>
            !listed.has(file.slotOf(use.place)) && isPerRender(file, file.slotOf(use.place), effect.call.fn, use),
        );
        if (!stale) continue;
        const { name } = file.place(file.slotOf(stale.place));
        yield {
          rule: "stale-closure",
          severity: "warning",
          file,
          at: stale.start,
          problem: `the callback of ${describeStart(start)} keeps the ${name} of the render that started it, since the effect does not depend on ${name}`,
          advice: "List it as a dependency, or read it from a ref.",
          subject: body,
        };
      }
    }
  }
};

/** What the callback reads, itself and through the component's functions that the effect does not depend on. */
function usesOfCallback({ file, call, subjects }: LibraryCall, component: number, listed: ReadonlySet<PlaceId>): Use[] {
  const spans = new Set<Span>(
    call.arguments.filter(({ place }) => place !== undefined && subjects.includes(file.cell(place))),
  );
  const uses: Use[] = [];
  const isLocal = (fn: FunctionValue) => fn.file === file && covers(file.function(component).fact, fn.fact);
  for (const span of spans) {
    for (const use of file.usesIn(span)) {
      uses.push(use);
      if (listed.has(file.slotOf(use.place))) continue;
      for (const value of file.cell(use.place).values) {
        // A function that is read from a ref is the latest one.
        if (value.kind === "function" && isLocal(value) && use.place === file.slotOf(use.place)) spans.add(value.fact);
      }
    }
  }
  return uses;
}

/** A parameter of the component, or its state. */
function isPerRender(file: FlowFile, slot: PlaceId, component: number, use: Use): boolean {
  const { kind, owner, at, name } = file.place(slot);
  if (owner !== component) return false;
  const isRef = pathOf(file.flow, use.place).fields[0] === "current";
  // By convention, refs and setters are the same in every render.
  if (kind === "parameter") return !isRef && !/^(set[A-Z]|dispatch$)/.test(name);
  return file.movesInto(slot).some(({ kind, from }) => {
    const call = file.producerOf(file.slotOf(from));
    const { statefulCalls } = file.language.lifecycle;
    const isFromHook = call && statefulCalls && new RegExp(statefulCalls).test(file.place(call.callee).name);
    // The functions that a project's own hook gives are mostly stable; the data that it gives by name is not.
    if (isFromHook && kind === "destructure" && file.place(from).name !== ELEMENT) return use.kind === "read" && !isRef;
    const isFirst = !file.flow.moves.some((move) => move.from === from && file.place(move.to).at < at);
    return (
      kind === "destructure" && isFirst && call !== undefined && file.modelsOf(call).some(({ stateful }) => stateful)
    );
  });
}
