// Queries speak one vocabulary: `@kind` tags a node, and `@kind.part` names a part of it. See docs/internals/queries.md.
import type { Span } from "../model/lines.js";
import type { NodeId } from "./query/flat-tree.js";

/** These are not nested among the flow tags. They sort before any flow tag of the same span. */
const CONTROL_KINDS = ["target", "exit", "loop", "switch", "guard", "try", "test"] as const;
/** From the outside in: the order in which tags of the same text nest. */
const FLOW_KINDS = [
  "opaque",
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
/** Only the index reads these. */
const INDEX_KINDS = ["package", "words", "label", "open"] as const;
export const KINDS = [...CONTROL_KINDS, ...FLOW_KINDS, ...OUTLINE_KINDS, ...INDEX_KINDS];
const NO_SPANS: readonly Span[] = [];
const NO_TAGS: readonly Tag[] = [];
const NO_SETTINGS: readonly Setting[] = [];

export type FlowKind = (typeof FLOW_KINDS)[number];
export type TagKind = (typeof KINDS)[number];

/** What one `#set!` gives, and the position of its pattern in the query. */
export interface Setting {
  key: string;
  value: string;
  rule: number;
}

interface Part {
  name: string;
  spans: Span[];
  next?: Part;
}

/** The parts and settings that the matching patterns gave to one node. A later pattern's setting wins. */
export class Tag implements Span {
  parent?: Tag;
  /** Its index among the file's flow tags, so that tables can be arrays instead of maps. */
  position = 0;
  children: readonly Tag[] = NO_TAGS;
  /** The node's type, for the tags that become entries. */
  nodeKind = "";
  // A file has tens of thousands of tags, each with a few parts and settings at most: lists cost far less than maps.
  private firstPart?: Part;
  private settings = NO_SETTINGS;

  constructor(
    readonly kind: TagKind,
    readonly rank: number,
    public start: number,
    public end: number,
    readonly node: NodeId = 0,
    /** The same node's previous tag, which has another kind. */
    readonly twin?: Tag,
  ) {}

  get isControl(): boolean {
    return this.rank < CONTROL_KINDS.length;
  }

  get isFlow(): boolean {
    return !this.isControl && this.rank < CONTROL_KINDS.length + FLOW_KINDS.length;
  }

  parts(name: string): readonly Span[] {
    return this.named(name)?.spans ?? NO_SPANS;
  }

  part(name: string): Span | undefined {
    return this.named(name)?.spans[0];
  }

  /** What `#set!` gave. A key without a value gives the empty string. */
  setting(key: string): string | undefined {
    for (const setting of this.settings) if (setting.key === key) return setting.value;
    return undefined;
  }

  has(key: string): boolean {
    return this.setting(key) !== undefined;
  }

  adopt(child: Tag): void {
    child.parent = this;
    if (this.children === NO_TAGS) this.children = [child];
    else (this.children as Tag[]).push(child);
  }

  addPart(name: string, span: Span): void {
    const spans = this.named(name)?.spans;
    if (!spans) {
      this.firstPart = { name, spans: [span], next: this.firstPart };
      return;
    }
    const before = spans.findLastIndex(({ start }) => start <= span.start);
    if (before === -1 || spans[before]?.start !== span.start) spans.splice(before + 1, 0, span);
  }

  mapParts(change: (span: Span, name: string) => Span): void {
    const first = this.firstPart;
    this.firstPart = undefined;
    for (let part = first; part; part = part.next) {
      for (const span of part.spans) this.addPart(part.name, change(span, part.name));
    }
  }

  set(settings: readonly Setting[]): void {
    if (settings.length === 0) return;
    this.settings =
      this.settings.length === 0
        ? settings
        : [...new Set([...settings, ...this.settings])].sort((a, b) => b.rule - a.rule);
  }

  private named(name: string): Part | undefined {
    let part = this.firstPart;
    while (part && part.name !== name) part = part.next;
    return part;
  }
}

export const outerFirst = (a: Tag, b: Tag): number => a.start - b.start || b.end - a.end || a.rank - b.rank;
