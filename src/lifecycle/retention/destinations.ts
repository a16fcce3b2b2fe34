// Finds where a function ends up when no detached call is known to run it.
import { isAssumed } from "../../languages/library.js";
import { append, uniqueBy } from "../../model/collections.js";
import type { Program } from "../program.js";
import { detachment, modelApplies } from "../summaries/timing.js";
import { type CallSite, type Cell, calleeName, type FunctionValue, type Step } from "../values/graph.js";
import { findWitness } from "../values/witness.js";
import { type Link, linksOf, runLink } from "./chain.js";

export interface Destination {
  /** Whether the function is known to be called there. */
  isKnown: boolean;
  reason: string;
  steps: Step[];
  links: Link[];
}

/** The calls that pass a function to unknown code, directly or as a property of an object. */
export class UnknownDestinations {
  private readonly byFunction = new Map<FunctionValue, { site: CallSite; cell: Cell; holder?: Step[] }[]>();

  constructor(program: Program) {
    for (const site of program
      .openCalls()
      .filter(({ file, call }) => file.modelled(call).every(({ symbol }) => isAssumed(symbol)))) {
      for (const { place } of site.call.arguments) if (place !== undefined) this.note(site, site.file.cell(place));
    }
  }

  of(fn: FunctionValue): Destination[] {
    const destinations = (this.byFunction.get(fn) ?? []).flatMap(({ site, cell, holder = [] }) => {
      const witness = findWitness(cell, fn);
      const name = calleeName(site);
      const last = { file: site.file, at: site.call.nameAt, step: `passed to ${name}` };
      const steps = [...(witness?.steps ?? []), ...holder];
      const reason = `${name} is neither the project's own nor described by a model`;
      return witness ? [{ isKnown: false, reason, steps, links: [...linksOf(steps), last] }] : [];
    });
    return uniqueBy(destinations, ({ links }) => `${links.at(-1)?.file.path}:${links.at(-1)?.at}`);
  }

  private note(site: CallSite, cell: Cell, holder?: Step[]): void {
    for (const value of cell.values) {
      if (value.kind === "function") append(this.byFunction, value, { site, cell, holder });
      if (value.kind !== "object" || holder) continue;
      const steps = findWitness(cell, value)?.steps ?? [];
      for (const field of value.fields.values()) this.note(site, field, steps);
    }
  }
}

/** The calls that run a function which was passed to them, without detaching it. */
export function inlineDestinations(fn: FunctionValue): Destination[] {
  return fn.incoming
    .filter((each) => modelApplies(each) && !detachment(each))
    .flatMap((invocation) => {
      const steps = findWitness(invocation.through, fn)?.steps;
      const links = linksOf(steps ?? []);
      if (!steps || (links.length === 0 && fn.file.unitOf(fn.id)?.category !== "callback")) return [];
      const reason = "no detached timer, task or listener is known to lead to that call";
      return [{ isKnown: true, reason, steps, links: [...links, runLink(invocation, steps)] }];
    });
}

/** The farthest place that a function reaches, for one with no known caller. */
export function farthestDestination(fn: FunctionValue): Destination {
  const reached = new Set([fn.file.cell(fn.fact.value)]);
  for (const cell of reached) for (const { to } of cell.outgoing ?? []) if (to.holds(fn)) reached.add(to);
  const steps = findWitness([...reached].at(-1) ?? fn.file.cell(fn.fact.value), fn)?.steps ?? [];
  return { isKnown: false, reason: "nothing in the files that were read calls it", steps, links: linksOf(steps) };
}
