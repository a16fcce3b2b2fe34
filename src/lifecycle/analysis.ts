import { isAssumed } from "../languages/library.js";
import { groupBy, uniqueBy } from "../model/collections.js";
import { Teardown } from "./frameworks/teardown.js";
import type { Program } from "./program.js";
import { type Exposure, findExposures } from "./retention/exposures.js";
import { type Frame, isRetained, lateRuns } from "./retention/late-runs.js";
import { Cancellations } from "./summaries/cancellations.js";
import { StaleUses } from "./summaries/stale-uses.js";
import { detachment } from "./summaries/timing.js";
import type { FunctionValue } from "./values/graph.js";
import { shortLivedUses, type UsesByFunction } from "./values/short-lived.js";

/** The results derived from a solved program. Each is computed on first use. */
export class Analysis {
  #cancellations?: Cancellations;
  #teardown?: Teardown;
  #shortLivedUses?: UsesByFunction;
  #staleUses?: StaleUses;
  #exposures?: Exposure[];
  #bySubject?: Map<FunctionValue, Exposure[]>;
  #retained?: Map<FunctionValue, Frame[]>;

  constructor(readonly program: Program) {}

  get cancellations(): Cancellations {
    this.#cancellations ??= new Cancellations(this.program.modelled);
    return this.#cancellations;
  }

  get teardown(): Teardown {
    this.#teardown ??= new Teardown(this.program, this.shortLivedUses, this.cancellations);
    return this.#teardown;
  }

  get shortLivedUses(): UsesByFunction {
    this.#shortLivedUses ??= shortLivedUses(this.program.files.values());
    return this.#shortLivedUses;
  }

  get staleUses(): StaleUses {
    this.#staleUses ??= new StaleUses(this.shortLivedUses, this.teardown.guards);
    return this.#staleUses;
  }

  /** Late uses of short-lived values, protected or not. */
  get exposures(): readonly Exposure[] {
    this.#exposures ??= findExposures(this.shortLivedUses, this.teardown.guards);
    return this.#exposures;
  }

  /** The exposures in a frame's function that arise from the frame's own detached call. */
  exposuresIn({ fn, start }: Frame): Exposure[] {
    this.#bySubject ??= groupBy(this.exposures, ({ subject }) => subject.fn);
    return this.#bySubject.get(fn)?.filter(({ subject }) => subject.start.call === start.call) ?? [];
  }

  /** One frame for each detached call that retains the function. Only functions in the requested files have any. */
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
