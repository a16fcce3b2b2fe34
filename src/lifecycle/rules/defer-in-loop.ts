import type { Loop } from "../../syntax/control-facts.js";
import { type CallFact, ELEMENT, type PlaceId } from "../../syntax/flow-facts.js";
import { keepsArguments } from "../frameworks/iterations.js";
import { placesTestedBy } from "../paths/conditions.js";
import { dominatorsOf } from "../paths/dominators.js";
import { isDeclaredIn, isIn, repeatingLoops } from "../paths/regions.js";
import type { Rule } from "../rule.js";
import { callsInto } from "../values/definitions.js";
import { callerOf, type FlowFile } from "../values/graph.js";

export const deferInLoop: Rule = {
  id: "defer-in-loop",
  severity: "warning",
  languages: ["go"],
  isHarmlessInTests: true,
  summary: "A loop defers a call, so each iteration's resource stays open until the function returns.",
  explanation: `It is \`info\` if the call releases nothing, or a resource that is meant to outlive the iteration.`,
  example: {
    extension: "go",
    bad: "package main\n\nfunc copyAll(names []string) {\n\tfor _, name := range names {\n\t\tfile := open(name)\n\t\tdefer file.Close()\n\t}\n}",
    good: "package main\n\nfunc copyOne(name string) {\n\tfile := open(name)\n\tdefer file.Close()\n}",
  },
  *check(files) {
    for (const site of files.flatMap(({ allModelled }) => allModelled)) {
      const { file, call, symbol } = site;
      const isKeyword = symbol.model.effect === "defers" && file.place(call.callee).base === undefined;
      const [loop] = isKeyword ? repeatingLoops(callerOf(site), call) : [];
      if (!loop) continue;
      const releases = file.usesIn(call).some(({ place }) => file.looksLike("releasers", file.spell(place)));
      yield {
        file,
        at: call.start,
        problem: "defers a call in a loop, so what each round opens stays open until the function returns",
        advice: "Move the body of the loop into a function.",
        isDoubtful: !releases || !releasesIterationResource(file, call, loop) || undoesOnFailure(file, call, loop),
      };
    }
  },
};

/** Whether a deferred call releases something that the iteration acquired, and that only the iteration needs. */
function releasesIterationResource(file: FlowFile, deferred: CallFact, loop: Loop): boolean {
  const receiver =
    deferred.arguments.length === 1 ? file.place(deferred.arguments[0]?.place ?? deferred.callee).base : undefined;
  // An outer resource that each iteration acquires again, such as a lock.
  const isRetaken = dominatorsOf(file.function(deferred.fn), deferred).some(
    (node) => node.kind === "call" && file.place(node.event.callee).base === receiver && isIn(loop.body, node.event),
  );
  if (receiver !== undefined && isRetaken && !isDeclaredIn(file, receiver, loop)) return true;
  const needed = file.usesIn(deferred).map(({ place }) => file.slotOf(place));
  const taken = needed.filter((slot) => file.place(slot).owner <= deferred.fn && isOpenedIn(file, slot, loop));
  // A cancel function also releases the context that was returned with it.
  const siblingResults = taken
    .flatMap((slot) => callsInto(file, slot))
    .flatMap((call) => (file.modelSays(call, "mustKeep") ? call.results : []));
  const held = [...taken, ...siblingResults.flatMap((result) => file.movesOutOf(result).map(({ to }) => to))];
  return taken.length > 0 && !held.some((slot) => outlivesIteration(file, slot, deferred, loop));
}

/** Whether the loop's body opens a variable's value. One that it only receives or looks up was opened elsewhere. */
function isOpenedIn(file: FlowFile, slot: PlaceId, { body }: Loop): boolean {
  return (
    file.place(slot).kind === "local" &&
    file.movesInto(slot).some((move) => isIn(body, move) && file.rootKindOf(move.from) === "temporary")
  );
}

/** Whether the deferred closure tests an outer variable such as `err`, and so must run when the function ends. */
function undoesOnFailure(file: FlowFile, deferred: CallFact, loop: Loop): boolean {
  const branch = file.functionsIn(deferred).flatMap(({ id }) => file.controls("branch", id))[0];
  const isOwnResult = (place: PlaceId) => file.usesIn(deferred).find((use) => use.place === place)?.kind === "write";
  return (branch ? placesTestedBy(file, { operand: branch.condition }) : []).some((place) => {
    const { kind, owner } = file.place(place);
    return (
      ["local", "parameter"].includes(kind) &&
      owner <= deferred.fn &&
      !isDeclaredIn(file, place, loop) &&
      !isOwnResult(place)
    );
  });
}

/** Whether the iteration passes a value to a task or a collection, which shows that it should stay open. */
function outlivesIteration(file: FlowFile, slot: PlaceId, deferred: CallFact, loop: Loop): boolean {
  const isCollected = (from: PlaceId | undefined) =>
    file.movesOutOf(from ?? -1).some(({ to }) => file.place(to).name === ELEMENT && !isDeclaredIn(file, to, loop));
  const isGiven = (call: CallFact) =>
    call.arguments.some(({ place }) => place === slot) ||
    (file.hasEffect(call, "spawns") && file.usesIn(call).some(({ place }) => place === slot));
  const calls = file
    .callsIn(loop.body)
    .filter((call) => call.fn === deferred.fn && !isIn(deferred, call) && isGiven(call));
  return (
    isCollected(slot) || calls.some((call) => keepsArguments({ file, call }, [loop]) || isCollected(call.results[0]))
  );
}
