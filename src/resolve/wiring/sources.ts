// Where a library's object, such as a router or an emitter, comes from. That is all that tells two of them apart.
import { remember, uniqueBy } from "../../model/collections.js";
import type { PlaceId } from "../../syntax/flow-facts.js";
import type { Link } from "../../syntax/indexing/links.js";
import type { Evaluator } from "../evaluator.js";
import type { LinkedFile } from "../linked-file.js";
import { isInside, linkOf, type Reached } from "../values.js";

const MOST_STEPS = 200;

export class Sources {
  private readonly known = new Map<Link, Reached[]>();

  /** `isMaker` marks the results of calls that give a new object, though they are called on another. */
  constructor(
    private readonly evaluator: Evaluator,
    private readonly isMaker: (link: Link) => boolean = () => false,
  ) {}

  /** The call results, parameters and things that a place may get its value from. */
  of(file: LinkedFile, place: PlaceId): Reached[] {
    return remember(this.known, file.link(place), () => {
      const queue: Reached[] = [{ file, place, basis: "scope" }];
      const seen = new Set<Link>();
      const sources = [];
      for (const step of queue) {
        if (seen.has(linkOf(step)) || seen.size > MOST_STEPS) continue;
        seen.add(linkOf(step));
        const earlier = this.before(step);
        if (earlier.length === 0) sources.push(step);
        queue.push(...earlier);
      }
      return uniqueBy(sources, linkOf);
    });
  }

  private before({ file, place }: Reached): Reached[] {
    const link = file.link(place);
    const here = (other: PlaceId): Reached => ({ file, place: other, basis: "scope" });
    if (this.isMaker(link)) return [];
    if (link.resultOf) return this.returnedBy(here(link.resultOf[0]), link);
    const origins = this.evaluator.originsOf(file, place).flatMap((origin) => this.evaluator.calledIn(origin));
    return [...(link.from ?? []).map(here), ...origins.filter(isInside)];
  }

  private returnedBy(callee: Reached, { isConstructed, wraps = [] }: Link): Reached[] {
    const { evaluator } = this;
    const values = evaluator.heldBy(
      evaluator.valuesOf(callee.file, callee.place).flatMap((each) => evaluator.calledIn(each)),
    );
    const results = values
      .filter(isInside)
      .flatMap((value) => (linkOf(value).results ?? []).slice(0, 1).map((place) => ({ ...value, place })));
    if (results.length > 0 || isConstructed) return results;
    // A library's method gives its receiver back, as in `new Hono().get(…)`. A library's function makes a new object.
    const { base } = linkOf(callee);
    const receiver = base === undefined ? undefined : callee.file.link(base);
    const isLibrary =
      !receiver ||
      receiver.kind === "global" ||
      (receiver.imported && !evaluator.originsOf(callee.file, base ?? -1).some(isInside)) ||
      receiver.from?.some((from) => callee.file.link(from).imported);
    const wrapped = wraps.filter((given) =>
      evaluator.valuesOf(callee.file, given).some((value) => isInside(value) && linkOf(value).kind === "function"),
    );
    return (isLibrary || base === undefined ? wrapped : [base]).map((place) => ({ ...callee, place }));
  }
}
