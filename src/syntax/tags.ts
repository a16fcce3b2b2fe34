// Queries speak one vocabulary: `@kind` tags a node, and `@kind.part` names a part of it. See docs/queries.md.
import type { Node, Query } from "web-tree-sitter";
import { remember } from "../model/collections.js";
import type { Span } from "../model/lines.js";
import { matchesIn } from "./matches.js";
import { adjustSpans } from "./tag-spans.js";

/** From the outside in: the order in which tags of the same text nest. */
export const FLOW_KINDS = [
  "opaque",
  "exit",
  "loop",
  "guard",
  "try",
  "scope",
  "discard",
  "return",
  "export",
  "declare",
  "assign",
  "argument",
  "property",
  "spread",
  "await",
  "pass",
  "import",
  "call",
  "member",
  "class",
  "function",
  "object",
  "list",
  "outer",
  "self",
  "reference",
] as const;
const OUTLINE_KINDS = ["symbol", "callback", "region", "wrapper", "decorator", "comment", "branch"] as const;
const KINDS = [...FLOW_KINDS, ...OUTLINE_KINDS];
const LISTED_KINDS = new Set<TagKind>(["symbol", "callback", "region", "function"]);
const NO_SPANS: readonly Span[] = [];

export type FlowKind = (typeof FLOW_KINDS)[number];
export type TagKind = (typeof KINDS)[number];

/** What the patterns that matched one node said of it. A later pattern's setting wins. */
export class Tag implements Span {
  parent?: Tag;
  children: Tag[] = [];
  /** The node's type, for the tags that become entries. */
  readonly nodeKind: string;
  // A file has tens of thousands of tags, each with a few parts and settings at most: lists cost far less than maps.
  private named?: { name: string; spans: Span[] }[];
  private settings?: { key: string; pattern: number; value: string }[];

  constructor(
    readonly kind: TagKind,
    readonly rank: number,
    /** Only for use while its tree is being tagged. */
    readonly node: Node,
    public start: number,
    public end: number,
  ) {
    this.nodeKind = LISTED_KINDS.has(kind) ? node.type : "";
  }

  get isFlow(): boolean {
    return this.rank < FLOW_KINDS.length;
  }

  parts(name: string): readonly Span[] {
    return this.named?.find((part) => part.name === name)?.spans ?? NO_SPANS;
  }

  part(name: string): Span | undefined {
    return this.parts(name)[0];
  }

  /** What `#set!` gave. A key without a value gives the empty string. */
  setting(key: string): string | undefined {
    return this.settings?.find((setting) => setting.key === key)?.value;
  }

  has(key: string): boolean {
    return this.setting(key) !== undefined;
  }

  addPart(name: string, span: Span): void {
    const spans = this.named?.find((part) => part.name === name)?.spans;
    if (!spans) {
      const part = { name, spans: [span] };
      if (this.named) this.named.push(part);
      else this.named = [part];
      return;
    }
    const before = spans.findLastIndex(({ start }) => start <= span.start);
    if (spans[before]?.start !== span.start) spans.splice(before + 1, 0, span);
  }

  mapParts(change: (span: Span, name: string) => Span): void {
    const parts = this.named ?? [];
    this.named = undefined;
    for (const { name, spans } of parts) for (const span of spans) this.addPart(name, change(span, name));
  }

  set(key: string, value: string, pattern: number): void {
    const known = this.settings?.find((setting) => setting.key === key);
    if (!known) this.settings = [...(this.settings ?? []), { key, pattern, value }];
    else if (pattern >= known.pattern) Object.assign(known, { pattern, value });
  }
}

interface Meaning {
  kind: TagKind;
  rank: number;
  part?: string;
  /** The part is each named child of the node. */
  each: boolean;
}

export const outerFirst = (a: Tag, b: Tag): number => a.start - b.start || b.end - a.end || a.rank - b.rank;

/** Runs a language's query and gives its tags in source order, outer ones first. */
export class Tagger {
  private readonly meanings = new Map<string, Meaning>();

  constructor(private readonly query: Query) {
    for (const name of query.captureNames) {
      if (name.startsWith("_")) continue;
      const [head, part, each] = name.split(".");
      const kind = KINDS.find((known) => known === head);
      if (!kind) throw new Error(`the query captures @${name}, but the known tags are ${KINDS.join(", ")}`);
      this.meanings.set(name, { kind, rank: KINDS.indexOf(kind), part, each: each === "each" });
    }
  }

  tag(root: Node, text: string): Tag[] {
    const tags = new Map<number, Tag>();
    for (const { captures, setProperties, patternIndex } of matchesIn(root, this.query)) {
      for (const { name, node } of captures) {
        const meaning = this.meanings.get(name);
        if (!meaning || meaning.part) continue;
        const { kind, rank } = meaning;
        const make = () => new Tag(kind, rank, node, node.startIndex, node.endIndex);
        const tag = remember(tags, node.id * KINDS.length + rank, make);
        for (const key in setProperties) tag.set(key, setProperties[key] ?? "", patternIndex);
        for (const capture of captures) this.addParts(tag, capture.name, capture.node);
      }
    }
    return adjustSpans([...tags.values()].sort(outerFirst), text).sort(outerFirst);
  }

  private addParts(tag: Tag, capture: string, node: Node): void {
    const { kind, part, each } = this.meanings.get(capture) ?? {};
    if (kind !== tag.kind || !part) return;
    for (const found of each ? node.namedChildren.filter((child) => !child.isExtra) : [node]) {
      tag.addPart(part, { start: found.startIndex, end: found.endIndex });
    }
  }
}
