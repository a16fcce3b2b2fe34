import type { ScopeRules } from "../../languages/language.js";
import { itemAt } from "../../model/collections.js";
import type { Span } from "../../model/lines.js";
import type { CallFact, FunctionId, MoveKind, PlaceId, Use } from "../flow-facts.js";
import { tagAt } from "../tag-tree.js";
import type { Tag, TagKind } from "../tags.js";
import { FactBuilder } from "./fact-builder.js";
import { Scopes } from "./scopes.js";

const [NO_VALUE, NOT_LOWERED] = [-1, -2];

/** Emits the facts of one tag, and gives the place of its value if it has one. */
export type Lower = (tag: Tag, lowering: Lowering) => PlaceId | undefined;

/** The second pass over the tags. The facts ignore order, so a tag is lowered once, whenever it is first needed. */
export class Lowering {
  readonly builder: FactBuilder;
  readonly scopes: Scopes;
  readonly calls = new Map<Tag, CallFact>();
  /** Every assignment. The last pass keeps those whose value is a literal or a test. */
  readonly writes: { tag: Tag; target: PlaceId; key?: string; value: Span }[] = [];
  /** By a tag's position: its place, or why it has none. */
  private readonly places: Int32Array;
  private readonly used: Uint8Array;
  private inType = false;

  constructor(
    text: string,
    readonly rules: ScopeRules,
    root: Tag,
    size: number,
    private readonly lowerers: Partial<Record<TagKind, Lower>>,
  ) {
    this.builder = new FactBuilder(text);
    this.places = new Int32Array(size).fill(NOT_LOWERED);
    this.used = new Uint8Array(size);
    this.scopes = new Scopes(this.builder, rules, root, size);
    this.place(root);
  }

  fnOf(tag: Tag): FunctionId {
    return this.scopes.of(tag).fn;
  }

  /** The place of a tag. No use is recorded, since the caller goes on to read a member of it. */
  place(tag: Tag | undefined): PlaceId | undefined {
    if (!tag) return undefined;
    this.used[tag.position] = 1;
    const known = this.places[tag.position];
    if (known !== NOT_LOWERED) return known === NO_VALUE ? undefined : known;
    this.settle(tag);
    const place = this.lowerers[tag.kind]?.(tag, this);
    this.places[tag.position] = place ?? NO_VALUE;
    this.finish(tag);
    return place;
  }

  use(tag: Tag | undefined, kind: Use["kind"]): PlaceId | undefined {
    const isFirst = tag && !this.used[tag.position];
    const place = this.place(tag);
    if (isFirst && place !== undefined && CHAINS.has(tag.kind)) this.addUse(kind, place, tag, tag);
    return place;
  }

  addUse(kind: Use["kind"], place: PlaceId, tag: Tag, { start, end }: Span): void {
    if (itemAt(this.builder.facts.places, place).kind === "temporary") return;
    this.builder.facts.uses.push({
      kind: this.isInType(tag) ? "type" : kind,
      place,
      fn: this.fnOf(tag),
      start,
      end,
      isAddress: takesAddress(tag) || undefined,
    });
  }

  isInType(tag: Tag): boolean {
    return this.inType || tag.setting("type") === "";
  }

  /** Reads a part of a tag. */
  value(tag: Tag, part: Span | undefined): PlaceId | undefined {
    return this.use(tagAt(tag, part), "read");
  }

  type(tag: Tag, part: Span | undefined): PlaceId | undefined {
    const wasInType = this.inType;
    this.inType = true;
    const place = this.value(tag, part);
    this.inType = wasInType;
    return place;
  }

  /** The text of a part that is a name. It is marked so that it does not count as a use of a variable. */
  name(tag: Tag, part: Span): string {
    const named = tagAt(tag, part);
    if (named?.kind === "reference" && !this.isLowered(named)) this.settle(named);
    return this.builder.textOf(part);
  }

  /** Keeps a tag that was lowered as a pattern from being lowered as an expression too. */
  settle(tag: Tag): void {
    this.places[tag.position] = NO_VALUE;
  }

  /** Lowers the children that no part refers to, such as the operands of an operator. */
  finish(tag: Tag): void {
    for (const child of tag.children) if (!this.isLowered(child)) this.use(child, "read");
  }

  move(
    kind: MoveKind,
    from: PlaceId | undefined,
    to: PlaceId | undefined,
    tag: Tag,
    at = tag.start,
    end = tag.end,
  ): void {
    this.builder.move(kind, from, to, this.fnOf(tag), at, end);
  }

  private isLowered({ position }: Tag): boolean {
    return this.places[position] !== NOT_LOWERED;
  }
}

function takesAddress(outer: Tag): boolean {
  for (let tag: Tag | undefined = outer; tag?.kind === "pass"; tag = tagAt(tag, tag.part("value")))
    if (tag.has("address")) return true;
  return false;
}

const CHAINS = new Set<TagKind>(["reference", "member", "self", "pass"]);
