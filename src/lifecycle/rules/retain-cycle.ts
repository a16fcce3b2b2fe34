import { selectArguments } from "../../languages/library-model.js";
import type { PlaceId, Use } from "../../syntax/flow-facts.js";
import { holdOf } from "../../syntax/outline/captures.js";
import { capturedUses, literalsOf } from "../frameworks/closures.js";
import {
  isInClass,
  isMemberOf,
  isReleased,
  keepersAt,
  keepersOf,
  methodReferences,
  outsideKeeperOf,
} from "../frameworks/swift.js";
import type { Report, Rule } from "../rule.js";
import type { FlowFile, FunctionValue } from "../values/graph.js";

const example = (handler: string) =>
  `class Ticker {\n    let source = DispatchSource.makeTimerSource()\n    func start() {\n        source.setEventHandler { ${handler} }\n    }\n}`;

export const retainCycle: Rule = {
  id: "retain-cycle",
  severity: "warning",
  languages: ["swift"],
  isHarmlessInTests: true,
  summary: "An object keeps a closure that holds the object strongly.",
  explanation: `The closure is kept in a property, a subview, a subscription, a repeating timer or an endless task. A
method reference counts as a closure. It is \`info\` if the class clears that property outside \`deinit\`.`,
  example: { extension: "swift", bad: example("self.tick()"), good: example("[weak self] in self?.tick()") },
  *check(files) {
    for (const file of files) {
      for (const closure of literalsOf(file)) yield* [...throughSelf(closure), ...throughLocal(closure)];
      // A library may retain the object itself for as long as the subscription lasts.
      const retained = file.allModelled
        .flatMap(({ call, symbol }) => selectArguments(symbol.model.retains, call.arguments))
        .flatMap(({ argument }) => file.usesIn(argument).find(({ place }) => file.place(place).kind === "self") ?? []);
      for (const use of [...methodReferences(file), ...retained].filter(({ fn }) => isInClass(file.function(fn)))) {
        const field = keepersAt(file, use).find((place) => isMemberOf(file, file.slotOf(use.place), place));
        if (field !== undefined) yield reportOf(file, use, field);
      }
    }
  },
};

function throughSelf(closure: FunctionValue): Report[] {
  const { file, fact } = closure;
  const copied = file.usesIn(fact).flatMap((use) => (holdOf(fact, use) === "copy" ? use.place : []));
  const isCopy = (place: PlaceId | undefined): boolean =>
    place !== undefined && (copied.includes(place) || isCopy(file.place(place).base));
  const use = capturedUses(closure).find(({ place }) => file.rootKindOf(place) === "self" && !isCopy(place));
  if (!use || holdOf(fact, use) !== undefined || !isInClass(closure)) return [];
  const keepers = keepersOf(closure);
  const keeper =
    keepers.find((place) => isMemberOf(file, file.slotOf(use.place), place)) ?? outsideKeeperOf(closure, keepers);
  return keeper === undefined ? [] : [{ ...reportOf(file, use, keeper), subject: closure }];
}

/** Finds a cycle through a local, as in `picker.onDone = { picker.close() }`. */
function throughLocal(closure: FunctionValue): Report[] {
  const { file, fact } = closure;
  return file.movesOutOf(fact.value).flatMap(({ to: field }) => {
    const local = file.slotOf(field);
    if (
      field === local ||
      file.place(local).kind !== "local" ||
      file.looksLike("clearedMembers", file.place(field).name)
    )
      return [];
    // A capture list comes first, and may redeclare the name.
    const use = file.usesIn(fact).find(({ place }) => file.spell(file.slotOf(place)) === file.spell(local));
    return use && file.slotOf(use.place) === local && !holdOf(fact, use)
      ? { ...reportOf(file, use, field), subject: closure }
      : [];
  });
}

/** `keeper` is a field, or else a description. */
function reportOf(file: FlowFile, use: Use, keeper: PlaceId | string): Report {
  const isDoubtful = typeof keeper === "number" && isReleased(file, keeper, use);
  const name = file.spell(file.slotOf(use.place));
  const outcome = isDoubtful ? "neither is freed until that is released" : "neither is ever freed";
  const problem = `holds ${name} strongly and is kept by ${typeof keeper === "number" ? file.spell(keeper) : keeper}, so ${outcome}`;
  return { file, at: use.start, problem, advice: `Capture ${name} weakly.`, isDoubtful };
}
