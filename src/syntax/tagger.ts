import type { Language } from "web-tree-sitter";
import { itemAt } from "../model/collections.js";
import { type FlatTree, NONE, type NodeId } from "./query/flat-tree.js";
import { type Match, Matcher } from "./query/matcher.js";
import { adjustSpans } from "./tag-spans.js";
import { KINDS, outerFirst, type Setting, Tag, type TagKind } from "./tags.js";

interface Meaning {
  /** Absent for a capture that only serves predicates. */
  kind?: TagKind;
  rank: number;
  part?: string;
  /** The part is each named child of the node. */
  each: boolean;
}

const LISTED_KINDS = new Set<TagKind>(["symbol", "callback", "region", "function"]);

/** Runs a language's query and gives its tags in source order, outer ones first. */
export class Tagger {
  private readonly matcher: Matcher;
  private readonly meanings: Meaning[];
  private readonly settings: Setting[][];
  private readonly used: Set<string>;

  constructor(language: Language, query: string) {
    this.matcher = new Matcher(language, query);
    this.meanings = this.matcher.captureNames.map(meaningOf);
    this.settings = this.matcher.settings.map((given, rule) =>
      [...given].map(([key, value]) => ({ key: internalized(key), value, rule })),
    );
    this.used = new Set([
      ...this.settings.flat().map(({ key }) => key),
      ...this.meanings.flatMap(({ part }) => part ?? []),
    ]);
  }

  tag(tree: FlatTree, text: string): Tag[] {
    const tags: Tag[] = [];
    const lastOfNode = new Array<Tag | undefined>(tree.size);
    const tagOf = (node: NodeId, kind: TagKind, rank: number) => {
      let tag = lastOfNode[node];
      while (tag && tag.rank !== rank) tag = tag.twin;
      if (tag) return tag;
      tag = new Tag(kind, rank, tree.start(node), tree.end(node), node, lastOfNode[node]);
      if (LISTED_KINDS.has(kind)) tag.nodeKind = tree.typeName(node);
      lastOfNode[node] = tag;
      tags.push(tag);
      return tag;
    };
    this.matcher.run(tree, (match) => {
      for (let at = 0; at < match.length; at++) {
        const { kind, rank, part } = this.meaningAt(match, at);
        if (!kind || part) continue;
        const tag = tagOf(match.nodes[at] ?? NONE, kind, rank);
        tag.set(itemAt(this.settings, match.rule));
        this.addParts(tag, match, tree);
      }
    });
    return adjustSpans(tags.sort(outerFirst), tree, text, this.used);
  }

  private meaningAt({ captures }: Match, at: number): Meaning {
    return this.meanings[captures[at] ?? 0] as Meaning;
  }

  private addParts(tag: Tag, match: Match, tree: FlatTree): void {
    for (let at = 0; at < match.length; at++) {
      const { rank, part, each } = this.meaningAt(match, at);
      if (rank !== tag.rank || !part) continue;
      const node = match.nodes[at] ?? NONE;
      if (!each) tag.addPart(part, tree.span(node));
      for (let child = each ? tree.firstChild(node) : NONE; child !== NONE; child = tree.next(child)) {
        if (tree.isSubstantial(child)) tag.addPart(part, tree.span(child));
      }
    }
  }
}

function meaningOf(capture: string): Meaning {
  const [head, part, each] = capture.split(".");
  const kind = KINDS.find((known) => known === head);
  if (!kind && !capture.startsWith("_")) {
    throw new Error(`the query captures @${capture}, but the known tags are ${KINDS.join(", ")}`);
  }
  return { kind, rank: kind ? KINDS.indexOf(kind) : -1, part: part && internalized(part), each: each === "each" };
}

/** Returns the internalized string, which V8 compares by identity instead of character by character. */
const internalized = (text: string) => Object.keys({ [text]: true })[0] ?? text;
