// Connects each emitted event to the listeners registered under its name on the same emitter.
import { remember } from "../../model/collections.js";
import { stringOf } from "./constants.js";
import { accessPathOf } from "./definitions.js";
import { isFunction, type LibraryCall } from "./graph.js";
import { passedArguments, type Solver } from "./solver.js";

interface Channel {
  emits: LibraryCall[];
  listens: LibraryCall[];
}

export class Events {
  private readonly channels = new Map<string, Channel>();
  private readonly delivered = new Map<LibraryCall, Set<LibraryCall>>();

  constructor(private readonly solver: Solver) {}

  note(site: LibraryCall): void {
    const { emits, effect, withinLifetime } = site.symbol.model;
    // Only the host emits a host's events, so no `emit` in the project reaches their listeners.
    if (!emits && (effect !== "registers" || withinLifetime)) return;
    const name = stringOf(site.file, site.call.arguments[0]);
    if (name === undefined) return;
    remember(this.channels, name, () => ({ emits: [], listens: [] }))[emits ? "emits" : "listens"].push(site);
  }

  deliver(): void {
    for (const { emits, listens } of this.channels.values()) {
      for (const emit of emits) {
        const done = remember(this.delivered, emit, () => new Set<LibraryCall>());
        for (const listen of listens.filter((each) => !done.has(each) && shareEmitter(emit, each))) {
          done.add(listen);
          this.connect(emit, listen);
        }
      }
    }
  }

  private connect({ file, call, symbol }: LibraryCall, { subjects }: LibraryCall): void {
    const given = passedArguments(file, call.arguments.slice(1));
    for (const through of subjects) {
      this.solver.graph.watch(through, (target) => {
        if (isFunction(target)) this.solver.invoke({ file, call, target, through, symbol }, given);
      });
    }
  }
}

/** Compares emitters by value. One that a library creates has no value in the graph, and is compared by name. */
function shareEmitter(emit: LibraryCall, listen: LibraryCall): boolean {
  const [one, other] = [emit, listen].map(({ file, call }) => {
    const { base = call.callee } = file.place(call.callee);
    const { slot, fields } = accessPathOf(file, base);
    const values = file.valuesOf(base).filter(({ kind }) => kind !== "unread");
    return { values, name: fields.at(-1) ?? file.place(slot).name };
  });
  if (!one || !other) return false;
  if (one.values.length === 0 && other.values.length === 0) return one.name === other.name;
  return one.values.some((value) => other.values.includes(value));
}
