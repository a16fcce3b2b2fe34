// What a program does when its short-lived values end: the flags that it sets and the timers that it cancels.
import { append } from "../../model/collections.js";
import type { Move, Use } from "../../syntax/flow-facts.js";
import { firstStringOf } from "../../syntax/outline/local-models.js";
import { awaitBefore } from "../paths/awaits.js";
import { callerOf, type FlowFile } from "../values/flow-file.js";
import { type FunctionValue, type Invocation, type LibraryCall, subjectValuesOf, type Value } from "../values/graph.js";
import type { Program } from "../values/program.js";
import { withCallees } from "./call-graph.js";
import { detachment } from "./timing.js";

const DEEPEST_CALL = 6;

/** A variable by its identity; a field by its name, since the code may reach its object in many ways. */
function keyOf(file: FlowFile, { place }: Pick<Use, "place">): string {
  const { kind, name, base } = file.place(place);
  // Every collection has a field for its size.
  if (base !== undefined && file.follows("sizeMembers", name)) return `${keyOf(file, { place: base })}.${name}`;
  return kind === "field" ? name : `${file.path}\0${place}`;
}

/** A write of a constant, a count or a new token. One that copies other data says nothing of the end. */
function setsFlag(file: FlowFile, { kind, place, start }: Use): boolean {
  const copies = ({ at, from }: Move) =>
    at === start && !["global", "temporary"].includes(file.place(file.slotOf(from)).kind);
  return kind === "write" && !file.movesInto(place).some(copies);
}

/** What a call gives, such as the time or a new token, is true. */
function truthOf(file: FlowFile, { place, start, end }: Use): boolean | undefined {
  if (file.movesInto(place).some(({ at, from }) => at === start && file.producerOf(from))) return true;
  const [, value] = /^\s*=\s*(true|false|null|undefined|""|'')\s*[;\n}]/.exec(file.code.from(end)) ?? [];
  return value === undefined ? undefined : value === "true";
}

export class Teardown {
  private readonly functions: Set<FunctionValue>;
  /** Whether each flag ends up true. Unknown for a count. */
  private readonly written = new Map<string, boolean | undefined>();

  readonly allCancellations: LibraryCall[];
  private readonly cancellations = new Map<Value, LibraryCall[]>();

  constructor(program: Program) {
    const { modelled } = program;
    this.allCancellations = modelled.filter(({ symbol }) => symbol.model.effect === "cancels");
    for (const each of this.allCancellations) {
      for (const value of subjectValuesOf(each)) append(this.cancellations, value, each);
    }
    const handlers = modelled
      .filter(({ file, call, symbol }) => symbol.model.ends?.includes(firstStringOf(call, file.source.text) ?? ""))
      .flatMap(({ subjects }) => subjects.flatMap(({ values }) => values.filter((value) => value.kind === "function")));
    this.functions = withCallees(handlers);
    for (const { file, id } of this.functions) {
      for (const use of file.within(id, "uses"))
        if (setsFlag(file, use)) this.written.set(keyOf(file, use), truthOf(file, use));
    }
  }

  writes(file: FlowFile, use: Use): boolean {
    return this.written.has(keyOf(file, use));
  }

  leavesTrue(file: FlowFile, use: Use): boolean | undefined {
    return this.written.get(keyOf(file, use));
  }

  /** Whether that very timer is cancelled in time. One that is armed after an `await` can miss the cancellation. */
  cancels(start: Invocation): boolean {
    const isCancelled = start.file
      .modelled(start.call)
      .some((started) => this.cancellationsOf(started).some((each) => this.functions.has(callerOf(each))));
    return isCancelled && isReachedAtOnce(start, start, new Set());
  }

  /** The calls, anywhere, that cancel what a call started: by its handle, or by the very same listener. */
  cancellationsOf(start: LibraryCall): LibraryCall[] {
    const started = [start.handle ?? [], subjectValuesOf(start)].flat();
    return started.flatMap((value) => this.cancellations.get(value) ?? []);
  }
}

function isReachedAtOnce(site: Invocation, start: Invocation, path: ReadonlySet<Invocation>): boolean {
  const caller = callerOf(site);
  if (awaitBefore(caller, site.call.start)) return false;
  if (path.has(site) || path.size === DEEPEST_CALL) return true;
  return caller.incoming.every((invocation) => {
    const { effect, withinLifetime } = invocation.symbol?.model ?? {};
    // A timer that arms itself again is stopped by the same cancellation.
    if (withinLifetime || invocation.call === start.call) return true;
    return (
      effect !== "continues" && !detachment(invocation) && isReachedAtOnce(invocation, start, new Set(path).add(site))
    );
  });
}
