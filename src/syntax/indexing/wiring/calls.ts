// A file's calls as the rules of routes and events see them: a name, a receiver, and arguments by position or name.
import type { Selectors } from "../../../languages/route-model.js";
import { itemAt, remember } from "../../../model/collections.js";
import { covers, type Lines, type Span } from "../../../model/lines.js";
import type { Extraction } from "../../extract.js";
import type { CallFact, PlaceId } from "../../flow-facts.js";
import { stringIn, unquoted } from "../../literals.js";
import { bareTagAt } from "../../tag-tree.js";
import type { Tag } from "../../tags.js";
import { NO_UNIT, type StoredSite } from "../sites.js";
import type { Handler } from "./facts.js";

export interface NamedCall {
  tag: Tag;
  fact: CallFact;
  name: string;
  receiver?: PlaceId;
}

/** `users#show`, `UserController@show` and `[UserController::class, 'show']` */
const ACTION = /["'](?<controller>[\w/\\]+)[#@](?<name>\w+)["']|(?<type>\w+)::class\s*,\s*["'](?<member>\w+)["']/;

export class FileCalls {
  readonly all: NamedCall[] = [];
  readonly text: string;
  #siteOffsets?: number[];

  constructor(
    readonly extraction: Extraction,
    private readonly sites: readonly StoredSite[],
    private readonly lines: Lines,
  ) {
    const { lowering, facts } = extraction;
    this.text = lowering.builder.text;
    for (const [tag, fact] of lowering.calls) {
      const { name, base } = itemAt(facts.flow.places, fact.callee);
      if (tag.kind === "call" && name) this.all.push({ tag, fact, name, receiver: base });
    }
  }

  textOf({ start, end }: Span): string {
    return this.text.slice(start, end);
  }

  /** The first argument that one of the selectors finds. */
  argument({ tag, fact }: NamedCall, selectors: Selectors = []): Span | undefined {
    const positional = fact.arguments.filter(({ name }) => name === undefined || name.startsWith("&"));
    const select = (selector: string | number) => {
      if (selector === "last") return positional.at(-1);
      return typeof selector === "number" ? positional[selector] : this.named(tag, selector);
    };
    return selectors.map(select).find(Boolean);
  }

  /** The value of a string, a symbol, or a variable that is declared with a string. */
  string(span: Span | undefined): string | undefined {
    if (!span) return undefined;
    const source = this.textOf(span);
    const initial = this.extraction.facts.flow.places[this.placeAt(span) ?? -1]?.initial;
    return stringIn(source) ?? /^:(\w+)$/.exec(source)?.[1] ?? (initial && stringIn(this.textOf(initial)));
  }

  placeAt(span: Span | undefined): PlaceId | undefined {
    return this.extraction.lowering.place(bareTagAt(this.extraction.root, span));
  }

  /** Where a call's name stands. */
  spotOf({ fact: { nameAt }, receiver }: NamedCall) {
    const unit = this.extraction.facts.units.findLastIndex(
      ({ start, end, minor }) => start <= nameAt && nameAt < end && !minor,
    );
    return { ...this.lines.positionAt(nameAt), unit: unit === -1 ? NO_UNIT : unit, receiver };
  }

  /** The function that a call decorates. */
  decorated({ tag }: NamedCall): Handler | undefined {
    const unit = this.extraction.facts.units.findLastIndex(
      ({ start, nameAt }) => start <= tag.start && tag.end <= nameAt,
    );
    return unit === -1 ? undefined : { unit };
  }

  /** What an argument registers: a function in it, a controller's action, or else the names in it. */
  handlerIn(span: Span | undefined): Handler | undefined {
    if (!span) return undefined;
    const { units, flow } = this.extraction.facts;
    const unit = units.findIndex(({ fn }) => fn !== undefined && covers(span, itemAt(flow.functions, fn)));
    if (unit !== -1) return { unit };
    const { controller, name, type, member } = ACTION.exec(this.textOf(span))?.groups ?? {};
    const [owner, action] = [controller ?? type, name ?? member];
    if (owner && action) return { action: { controller: owner, name: action } };
    this.#siteOffsets ??= this.sites.map(([, , line, column]) => this.lines.offsetAt({ line, column }));
    const inside = this.#siteOffsets.flatMap((at, site) => (span.start <= at && at < span.end ? [site] : []));
    // In `wrap(handler)`, the argument is more likely to be the handler than the callee is.
    const rank = (site: number) =>
      Number(this.sites[site]?.[1] === "call") + 2 * Number(this.sites[site]?.[5]?.qualifies ?? false);
    return inside.length > 0 ? { sites: inside.reverse().sort((a, b) => rank(a) - rank(b)) } : undefined;
  }

  /** A keyword argument, or a property of an object among the arguments. */
  private named(call: Tag, wanted: string): Span | undefined {
    const given = call.parts("argument");
    const queue = call.children.filter((child) => given.some((span) => covers(span, child)));
    for (const tag of queue) {
      const name = tag.kind === "argument" || tag.kind === "property" ? tag.part("name") : undefined;
      if (name && unquoted(this.textOf(name)) === wanted) return tag.part("value");
      if (tag.kind === "object" || tag.kind === "pass") queue.push(...tag.children);
    }
    return undefined;
  }
}

const compiled = new Map<string, RegExp>();

/** The match of one of a model's regular expressions. */
export function matchOf(pattern: string, text: string): RegExpExecArray | null {
  return (compiled.get(pattern) ?? remember(compiled, pattern, () => new RegExp(pattern))).exec(text);
}
