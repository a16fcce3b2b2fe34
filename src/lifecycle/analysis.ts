import { isAssumed } from "../languages/library.js";
import { groupBy, uniqueBy } from "../model/collections.js";
import { type Exposure, findExposures } from "./retention/exposures.js";
import { type Frame, isRetained, lateRuns } from "./retention/late-runs.js";
import type { Hazard } from "./rules/rule.js";
import { RULES, weighed } from "./rules/rules.js";
import { isSilenced } from "./rules/silence.js";
import { withCallers } from "./summaries/call-graph.js";
import { Liveness } from "./summaries/liveness.js";
import { Teardown } from "./summaries/teardown.js";
import { detachment } from "./summaries/timing.js";
import type { FunctionValue } from "./values/graph.js";
import type { Program } from "./values/program.js";
import { type ShortLivedUse, shortLivedUses } from "./values/short-lived.js";

/** What follows from a solved program. Each part is worked out on first use. */
export class Analysis {
  #teardown?: Teardown;
  #shortLivedUses?: Map<FunctionValue, ShortLivedUse[]>;
  #leadingToUses?: Set<FunctionValue>;
  #liveness?: Liveness;
  #exposures?: Exposure[];
  #bySubject?: Map<FunctionValue, Exposure[]>;
  #hazards?: Hazard[];
  #retained?: Map<FunctionValue, Frame[]>;

  constructor(readonly program: Program) {}

  get teardown(): Teardown {
    this.#teardown ??= new Teardown(this.program);
    return this.#teardown;
  }

  get shortLivedUses(): ReadonlyMap<FunctionValue, ShortLivedUse[]> {
    this.#shortLivedUses ??= shortLivedUses(this.program.files.values());
    return this.#shortLivedUses;
  }

  /** The functions that use a short-lived value, and all that lead to those. */
  get leadingToUses(): ReadonlySet<FunctionValue> {
    this.#leadingToUses ??= withCallers(this.shortLivedUses.keys());
    return this.#leadingToUses;
  }

  get liveness(): Liveness {
    this.#liveness ??= new Liveness(this.teardown, this.shortLivedUses);
    return this.#liveness;
  }

  /** Late uses of short-lived values, protected or not. */
  get exposures(): readonly Exposure[] {
    this.#exposures ??= findExposures(this.shortLivedUses, this.liveness);
    return this.#exposures;
  }

  /** Those of the frame's function, where the frame's detached call runs it. */
  exposuresIn({ fn, start }: Frame): Exposure[] {
    this.#bySubject ??= groupBy(this.exposures, ({ subject }) => subject.fn);
    return this.#bySubject.get(fn)?.filter(({ subject }) => subject.start.call === start.call) ?? [];
  }

  get hazards(): readonly Hazard[] {
    this.#hazards ??= RULES.flatMap((rule) => [...rule(this)])
      .filter((hazard) => !isSilenced(hazard))
      .map((hazard) => weighed(hazard, this.program.roles));
    return this.#hazards;
  }

  /** For a function of the files in question: one frame for each detached call that it is kept for. */
  retentionOf(fn: FunctionValue): readonly Frame[] {
    this.#retained ??= this.findRetained();
    return this.#retained.get(fn) ?? [];
  }

  private findRetained(): Map<FunctionValue, Frame[]> {
    const functions = new Set(this.program.subjects.flatMap((file) => file.functions));
    const frames = [
      ...lateRuns(functions, (start) => detachment(start) !== undefined && !isAssumed(start.symbol)),
    ].filter(isRetained);
    const byFunction = groupBy(frames, ({ fn }) => fn);
    return new Map([...byFunction].map(([fn, runs]) => [fn, uniqueBy(runs, ({ start }) => start.call)]));
  }
}
