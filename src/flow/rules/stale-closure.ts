import { selectArguments } from "../../languages/library-model.js";
import { uniqueBy } from "../../model/collections.js";
import { covers, type Span } from "../../model/lines.js";
import { type Argument, type CallFact, ELEMENT, type PlaceId, pathOf, type Use } from "../../syntax/flow-facts.js";
import type { FlowFile } from "../flow-file.js";
import type { FunctionValue, LibraryCall, Value } from "../graph.js";
import { describeStart } from "./cleanup.js";
import type { Rule } from "./rule.js";

/** A callback that is kept across renders reads a prop or state on which its hook does not depend. */
export const staleClosure: Rule = function* ({ program }) {
  for (const file of program.subjects) {
    for (const hook of file.allModelled) {
      const [list] = selectArguments(hook.symbol.model.dependencies, hook.call.arguments);
      const body = file.cell(hook.call.arguments[0]?.place ?? hook.call.callee).values.find(isFunction);
      if (!list || body?.file !== file || !file.textOf(list.argument).startsWith("[")) continue;
      const listed = new Set(file.usesIn(list.argument).map((use) => file.slotOf(use.place)));
      const missing = keptBy(hook, body).flatMap(({ name: keeper, spans }) =>
        usesOfCallback(file, spans, hook.call.fn, listed)
          .filter(
            (use) =>
              !listed.has(file.slotOf(use.place)) && isPerRender(file, file.slotOf(use.place), hook.call.fn, use),
          )
          .map((stale) => ({ keeper, stale })),
      );
      for (const { keeper, stale } of uniqueBy(missing, ({ stale }) => file.slotOf(stale.place))) {
        const { name } = file.place(file.slotOf(stale.place));
        // Whoever silenced the linter there has thought about it.
        const isDeliberate = !hook.symbol.model.mounts && file.textOf(hook.call).includes("exhaustive-deps");
        yield {
          rule: "stale-closure",
          severity: isDeliberate ? "info" : "warning",
          file,
          at: stale.start,
          problem: `the callback of ${keeper} keeps the ${name} of the render that made it, since the dependencies lack ${name}`,
          advice: "List it as a dependency, or read it from a ref.",
          subject: body,
        };
      }
    }
  }
};

const isFunction = (value: Value): value is FunctionValue => value.kind === "function";

/** The code that a hook keeps beyond the render, with the call that keeps each part. */
function keptBy(hook: LibraryCall, { file, id, fact }: FunctionValue): { name: string; spans: Span[] }[] {
  if (!hook.symbol.model.mounts) return [{ name: describeStart(hook), spans: [fact] }];
  const repeating = file.allModelled
    .filter(({ call, symbol }) => symbol.model.repeats && covers(fact, call))
    .map((start) => ({
      name: describeStart(start),
      spans: start.call.arguments.filter(
        ({ place }) => place !== undefined && start.subjects.includes(file.cell(place)),
      ),
    }));
  // An effect that cleans up, or makes an object, has most likely left its callbacks with what it gave them to.
  const hasCleanup = fact.results.some((result) => file.cell(result).values.some(isFunction));
  const isOwn = (call: CallFact) =>
    file.invocationsAt(call).some(({ target }) => target.file === file && target.fact.parent > 0);
  const unknown = file
    .within(id, "calls")
    .filter(
      (call) =>
        (hasCleanup || file.textOf(call).startsWith("new ")) && !isOwn(call) && file.modelled(call).length === 0,
    )
    .map((call) => ({
      name: describeStart({ file, call }),
      spans: call.arguments.flatMap((given) => callbacksIn(file, given)),
    }));
  return [...repeating, ...unknown];
}

/** The argument if it is a function, else the functions that are written in it or in its declaration. */
function callbacksIn(file: FlowFile, given: Argument): Span[] {
  if (given.place !== undefined && file.cell(given.place).values.some(isFunction)) return [given];
  const written = (given.place !== undefined && file.place(given.place).initial) || given;
  return file.flow.functions.filter((fn) => covers(written, fn));
}

/** What the callback reads, itself and through the component's functions that the effect does not depend on. */
function usesOfCallback(file: FlowFile, code: readonly Span[], component: number, listed: ReadonlySet<PlaceId>): Use[] {
  const spans = new Set(code);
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
  if (/^(set[A-Z]|dispatch$|refs?$)|Refs?$/.test(name)) return false;
  if (kind === "parameter") return !isRef;
  return file.movesInto(slot).some(({ kind, from }) => {
    const call = file.producerOf(file.slotOf(from));
    const { statefulCalls } = file.language.lifecycle;
    const isFromHook = call && statefulCalls && new RegExp(statefulCalls).test(file.place(call.callee).name);
    // The functions that a project's own hook gives are mostly stable; the data that it gives by name is not.
    if (isFromHook && kind === "destructure" && file.place(from).name !== ELEMENT) return use.kind === "read" && !isRef;
    const isFirst = !file.movesOutOf(from).some(({ to }) => file.place(to).at < at);
    return (
      kind === "destructure" && isFirst && call !== undefined && file.modelsOf(call).some(({ stateful }) => stateful)
    );
  });
}
