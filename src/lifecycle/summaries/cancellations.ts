import { append } from "../../model/collections.js";
import { type LibraryCall, subjectValuesOf, type Value } from "../values/graph.js";

/** The calls that cancel a timer or remove a listener, indexed by the values that they receive. */
export class Cancellations {
  readonly all: LibraryCall[];
  private readonly byValue = new Map<Value, LibraryCall[]>();

  constructor(modelled: readonly LibraryCall[]) {
    this.all = modelled.filter(({ symbol }) => symbol.model.effect === "cancels");
    for (const each of this.all) for (const value of subjectValuesOf(each)) append(this.byValue, value, each);
  }

  /** The calls that may cancel `start`, because they receive its handle or the same listener. */
  of(start: LibraryCall): LibraryCall[] {
    return [start.handle ?? [], subjectValuesOf(start)].flat().flatMap((value) => this.byValue.get(value) ?? []);
  }
}
