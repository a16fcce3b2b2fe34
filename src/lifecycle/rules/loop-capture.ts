import { uniqueBy } from "../../model/collections.js";
import type { Loop } from "../../syntax/control-facts.js";
import { ELEMENT, type PlaceId, type Use } from "../../syntax/flow-facts.js";
import { type Closure, closureOf, generatorsOf, outerUses } from "../frameworks/closures.js";
import { isStoredOutside, iterationEscapeOf, keepsArguments } from "../frameworks/iterations.js";
import { hasReached } from "../frameworks/packages.js";
import { isDeclaredIn, isIn, isLoopVariable, isPerIteration, leaves, repeatingLoops } from "../paths/regions.js";
import { comesAfter, findAfter } from "../paths/search.js";
import type { Report, Rule } from "../rule.js";
import { calleeName, type FlowFile } from "../values/graph.js";

export const loopCapture: Rule = {
  id: "loop-capture",
  severity: "warning",
  languages: ["javascript", "python", "go"],
  summary: "A closure made in a loop reads a variable that later iterations change.",
  explanation: `That is any variable which a Python loop assigns, a JavaScript \`var\`, or a loop variable or its
address below Go 1.22. Generators and coroutines count as closures. It is \`info\` if it is unknown when the closure
runs.`,
  example: {
    extension: "py",
    bad: "for name in names:\n    handlers.append(lambda: greet(name))",
    good: "for name in names:\n    handlers.append(lambda name=name: greet(name))",
  },
  *check(files, { program }) {
    for (const file of files) {
      const { sharedLoopVariables = false, freshLoopVariablesFrom: from, dialect } = file.language.lifecycle;
      const sharesLoopVariables =
        sharedLoopVariables && !(from && hasReached(program.linksOf(file), [`${dialect}@${from}`]));
      for (const closure of [...file.functions.slice(1).map(closureOf), ...generatorsOf(file)])
        yield* captures(closure, sharesLoopVariables);
      for (const use of sharesLoopVariables ? file.flow.uses : []) if (use.isAddress) yield* addresses(file, use);
    }
  },
};

function captures(closure: Closure, sharesLoopVariables: boolean): Report[] {
  const { file, home, event, fn } = closure;
  const loops = repeatingLoops(home, event);
  const isShared = ({ kind, place }: Use) =>
    kind !== "write" && loops.some((loop) => changesIn(closure, loop, file.slotOf(place), sharesLoopVariables));
  const shared = loops.length > 0 ? outerUses(closure).filter((use) => (!fn || use.fn >= fn.id) && isShared(use)) : [];
  const escapeRoute = shared.length > 0 ? iterationEscapeOf(closure, loops) : undefined;
  if (!escapeRoute) return [];
  const { after } = escapeRoute;
  const pointOf = (use: Use) => (fn && file.closuresIn(fn.id).find(({ fact }) => isIn(fact, use))?.fact) ?? use;
  const late = shared.filter((use) => !after || !fn || comesAfter(fn, after, pointOf(use)));
  return uniqueBy(late, ({ place }) => file.slotOf(place)).map((use) => ({
    file,
    at: use.start,
    problem: `captures ${file.spell(file.slotOf(use.place))}, which the loop goes on changing, and ${escapeRoute.how}, so it can see a later round's value`,
    advice: "Pass the value as an argument, or bind a copy in each round.",
    isDoubtful: !escapeRoute.isLate,
    subject: fn,
  }));
}

function changesIn(closure: Closure, loop: Loop, slot: PlaceId, sharesLoopVariables: boolean): boolean {
  const { file } = closure;
  const { kind, at, owner } = file.place(slot);
  if (kind === "import" || kind === "self" || isPerIteration(file, slot, loop)) return false;
  if (isLoopVariable(file, slot, loop)) return sharesLoopVariables;
  // A function defined in the loop is the same code in every iteration.
  if ((file.symbolNamedAt(at)?.role ?? "value") !== "value") return false;
  if (kind !== "global" && owner === loop.fn && isDeclaredIn(file, slot, loop)) return true;
  const writes = file
    .usesOf(slot)
    .filter((use) => use.kind === "write" && use.place === slot && use.fn === loop.fn && isIn(loop, use));
  return writes.some(
    (use) =>
      file.language.lifecycle.assignmentDeclares || !isIn(loop.body, use) || isAssignedForTask(closure, loop, slot),
  );
}

/**
 * An outer variable is usually shared on purpose, but not one that each iteration assigns and then leaves to a task.
 */
function isAssignedForTask({ file, fn, home, event }: Closure, loop: Loop, slot: PlaceId): boolean {
  const start = fn?.incoming.find(({ symbol }) => symbol?.model.effect === "spawns");
  if (!start || file.usesOf(slot).some((use) => use.kind === "write" && isIn(event, use))) return false;
  const goesOn = findAfter(
    home,
    start.call,
    (node) => node.kind === "await" || (node.kind === "call" && !file.isTrivial(node.event.callee)),
    leaves(loop),
  );
  return !goesOn && file.movesInto(slot).some((move) => isIn(loop.body, move));
}

/** Reports a loop variable's address that is stored or passed to a task, so that all iterations share one value. */
function addresses(file: FlowFile, use: Use): Report[] {
  const loops = repeatingLoops(file.function(use.fn), use);
  if (!loops.some((loop) => isLoopVariable(file, use.place, loop))) return [];
  const call = file.within(use.fn, "calls").find((each) => each.arguments.some((given) => isIn(given, use)));
  const stored = file
    .movesOutOf(use.place)
    .find(
      (move) =>
        isIn({ start: move.at, end: move.end }, use) &&
        file.place(move.to).name === ELEMENT &&
        isStoredOutside(file, move, loops),
    );
  const keeper = call
    ? keepsArguments({ file, call }, loops) && calleeName({ file, call })
    : stored && file.spell(file.place(stored.to).base ?? stored.to);
  const problem = `gives &${file.spell(use.place)} to ${keeper}, and the loop goes on changing what it points to`;
  return typeof keeper === "string"
    ? [{ file, at: use.start, problem, advice: "Take the address of a copy that each round makes." }]
    : [];
}
