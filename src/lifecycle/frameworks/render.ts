// Decides which of a component's variables change between renders, and which of those a hook's dependencies cover.
import { selectArguments } from "../../languages/library-model.js";
import type { Span } from "../../model/lines.js";
import {
  type CallFact,
  ELEMENT,
  type FunctionId,
  type Move,
  type PlaceId,
  type PlacePath,
  pathOf,
  type Use,
} from "../../syntax/flow-facts.js";
import { type FlowFile, isFunction } from "../values/graph.js";

export class Render {
  /** The dependencies, and the values that they are memoised on or computed from. A change to any reruns the hook. */
  readonly listed: Set<PlaceId>;
  private readonly written: Use[];

  constructor(
    private readonly file: FlowFile,
    private readonly component: FunctionId,
    dependencies: Span,
  ) {
    const slotsIn = (span: Span) => file.usesIn(span).map(({ place }) => file.slotOf(place));
    this.written = file.usesIn(dependencies);
    this.listed = new Set(slotsIn(dependencies));
    for (const slot of this.listed) {
      // A key that is computed from other values covers them.
      const sources = this.producersOf(slot).flatMap((call) =>
        this.isHookCall(call) ? this.dependenciesOf(call) : call.arguments,
      );
      for (const inner of sources.flatMap(slotsIn)) this.listed.add(inner);
    }
  }

  /** Whether a use reads a prop, state or derived value that can change without rerunning the hook. */
  goesStale(first: Use): boolean {
    const { file } = this;
    const inputs = new Map([[first.place, first]]);
    for (const use of inputs.values()) {
      const { slot, fields } = pathOf(file.flow, use.place);
      const { kind, owner, name } = file.place(slot);
      if (owner !== this.component || file.looksLike("stableNames", name) || fields[0] === "current") continue;
      if (this.listed.has(slot)) {
        if (file.looksLike("props", name) && this.listsOtherProps(slot, fields[0])) return true;
        continue;
      }
      const isData = use.kind === "read" || fields.length > 1;
      if (
        kind === "parameter" ||
        this.isState(slot) ||
        (isData && this.isFromCustomHook(slot, use.kind === "read" && fields.length > 0))
      )
        return true;
      for (const input of this.inputsOf(slot)) if (!inputs.has(input.place)) inputs.set(input.place, input);
    }
    return false;
  }

  /** Whether the dependencies list single props, and this prop is not among them. */
  private listsOtherProps(props: PlaceId, prop: string | undefined): boolean {
    const listed = this.written.map(({ place }) => pathOf(this.file.flow, place)).filter(({ slot }) => slot === props);
    const isOther = ({ fields: [first] }: PlacePath) => first !== undefined && first !== prop;
    return (
      prop !== undefined && !this.file.looksLike("stableNames", prop) && listed.length > 0 && listed.every(isOther)
    );
  }

  /** Whether a variable is the first element of a stateful call's result: `const [count, setCount] = useState()`. */
  isState(slot: PlaceId): boolean {
    const { file } = this;
    return file.movesInto(slot).some(({ kind, from }) => {
      const call = kind === "destructure" ? file.producerOf(file.slotOf(from)) : undefined;
      const isFirst = file.place(from).name !== ELEMENT || this.isFirstOfPair(slot, from);
      return call !== undefined && isFirst && file.modelsOf(call).some(({ stateful }) => stateful);
    });
  }

  /** Whether a call is to the setter that is declared with a state variable. */
  sets({ callee }: CallFact, state: PlaceId): boolean {
    const [pair] = this.file.movesInto(state);
    return (
      callee !== state && this.isState(state) && this.file.movesInto(callee).some(({ from }) => from === pair?.from)
    );
  }

  /**
   * Whether a variable is the first of several in a pattern. `[, update]` omits the state, and `[value]` its setter.
   */
  private isFirstOfPair(slot: PlaceId, elements: PlaceId): boolean {
    return this.file.place(slot).isFirstElement === true && this.file.movesOutOf(elements).length > 1;
  }

  /**
   * Whether a variable is changing data from a custom hook. A hook's whole result is usually stable, unless its name
   * says otherwise; the data in it is not.
   */
  private isFromCustomHook(slot: PlaceId, isMemberRead: boolean): boolean {
    const { file } = this;
    return file.movesInto(slot).some(({ kind, from }) => {
      const call = file.producerOf(file.slotOf(from));
      const isOfRef = file.place(from).name === "current";
      if (!call || isOfRef || !this.isHookCall(call) || this.dependenciesOf(call).length > 0) return false;
      const { name } = file.place(call.callee);
      if (kind !== "destructure")
        return (
          isMemberRead ||
          file.looksLike("changingHooks", name) ||
          (call.arguments.length > 0 && file.looksLike("selectorHooks", name))
        );
      return file.place(from).name !== ELEMENT || this.isFirstOfPair(slot, from);
    });
  }

  /**
   * The uses that a variable is computed from. The caller follows functions, and a hook's result depends only on its
   * dependency list.
   */
  private inputsOf(slot: PlaceId): Use[] {
    const { file } = this;
    if (file.cell(slot).values.some(isFunction)) return [];
    const hooks = this.producersOf(slot).filter((call) => this.isHookCall(call));
    const { initial } = file.place(slot);
    const spans = hooks.length > 0 ? hooks.flatMap((call) => this.dependenciesOf(call)) : [initial ?? []].flat();
    const isReassignment = ({ kind, fn, at }: Move) =>
      kind === "assign" && initial !== undefined && at >= initial.end && fn === this.component;
    const moved = file
      .movesInto(slot)
      .filter(
        (move) =>
          isReassignment(move) || ["destructure", "inherit"].includes(move.kind) || (move.kind === "pass" && !initial),
      )
      .map(({ from, at, fn }): Use => ({ kind: "read", place: from, fn, start: at, end: at }));
    return [...spans.flatMap((span) => file.usesIn(span)), ...moved];
  }

  private isHookCall({ callee }: CallFact): boolean {
    return this.file.looksLike("hooks", this.file.place(callee).name);
  }

  private producersOf(slot: PlaceId): CallFact[] {
    return this.file.movesInto(slot).flatMap(({ from }) => this.file.producerOf(this.file.slotOf(from)) ?? []);
  }

  private dependenciesOf(call: CallFact): Span[] {
    return this.file
      .modelsOf(call)
      .flatMap(({ dependencies }) => selectArguments(dependencies, call.arguments).map(({ argument }) => argument));
  }
}
