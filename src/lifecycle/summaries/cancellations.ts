import { append } from "../../model/collections.js";
import { type LibraryCall, subjectValuesOf, type Value } from "../values/graph.js";

/** The calls of a program that cancel a timer or remove a listener, by the values that they are given. */
export class Cancellations {
  readonly all: LibraryCall[];
  private readonly byValue = new Map<Value, LibraryCall[]>();

  constructor(modelled: readonly LibraryCall[]) {
    this.all = modelled.filter(({ symbol }) => symbol.model.effect === "cancels");
    for (const each of this.all) for (const value of subjectValuesOf(each)) append(this.byValue, value, each);
  }

  /** Those that may cancel what a call started: by its handle, or by the very same listener. */
  of(start: LibraryCall): LibraryCall[] {
    return [start.handle ?? [], subjectValuesOf(start)].flat().flatMap((value) => this.byValue.get(value) ?? []);
  }
}
