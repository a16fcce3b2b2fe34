import type { Lines, Span } from "../../model/lines.js";
import { clip, oneLine } from "../../model/text.js";
import { CodeText } from "../code-text.js";
import { spanKey } from "../tag-spans.js";
import type { Tag } from "../tags.js";
import { signatureOf } from "./draft.js";

const LONGEST_SUMMARY = 160;

/** Finds the keywords, decorators and doc comments that belong to a declaration but lie outside its node. */
export class Margins {
  private readonly wrappers = new Map<string, Tag>();
  private readonly byEnd = new Map<number, Tag>();
  private readonly byStart = new Map<number, Tag>();
  private readonly code: string;

  constructor(
    tags: readonly Tag[],
    private readonly text: string,
    private readonly lines: Lines,
  ) {
    this.code = new CodeText(
      text,
      tags.filter(({ kind }) => kind === "comment"),
    ).text;
    for (const tag of tags) {
      if (tag.kind === "wrapper") for (const inner of tag.parts("inner")) this.wrappers.set(spanKey(inner), tag);
      if (tag.kind !== "decorator" && tag.kind !== "comment") continue;
      // Some grammars count the newline as part of a comment or decorator.
      const end = this.skipSpaceBefore(tag.end);
      // A decorator may end in a comment of its own.
      if (this.byEnd.get(end)?.kind !== "decorator") this.byEnd.set(end, tag);
      this.byStart.set(tag.start, tag);
    }
  }

  /** The span with its wrappers and decorators. Of several declarations in a wrapper, each keeps its own lines. */
  widen(declaration: Span): Span & { exported?: boolean } {
    let { start, end } = declaration;
    let exported: boolean | undefined;
    let [isFirst, isLast] = [true, true];
    let inner = declaration;
    for (let wrapper = this.wrappers.get(spanKey(inner)); wrapper; wrapper = this.wrappers.get(spanKey(inner))) {
      isFirst &&= wrapper.part("inner")?.start === inner.start;
      isLast &&= wrapper.parts("inner").at(-1)?.start === inner.start;
      if (isFirst) start = wrapper.start;
      if (isLast) end = wrapper.end;
      if (wrapper.has("exported")) exported = true;
      if (spanKey(wrapper) === spanKey(inner)) break;
      inner = wrapper;
    }
    for (const before of this.runBefore(start)) if (before.kind === "decorator") start = before.start;
    // A block without a closing token includes the comments below it, which belong to the next declaration.
    for (const last of this.runBefore(end))
      if (last.kind === "comment" && last.start > declaration.start) end = last.start;
    return { start, end: Math.max(this.skipSpaceBefore(end), start), exported };
  }

  afterDecorators(start: number): number {
    const last = this.runFrom(start).at(-1);
    return last ? this.skipSpaceAfter(last.end) : start;
  }

  /** The header that runs up to a body, without its comments. */
  signature(start: number, body: number): string {
    return signatureOf(this.code, start, body);
  }

  decoratorsFrom(start: number): Tag[] {
    return this.runFrom(start).filter(({ kind }) => kind === "decorator");
  }

  /** The doc comment right below a declaration, unless it touches the next one as well. */
  docBelow(end: number): Tag | undefined {
    const comment = this.byStart.get(this.skipSpaceAfter(end));
    if (!comment?.has("trailing")) return undefined;
    const isApart = (from: number) => this.lines.lineAt(this.skipSpaceAfter(from)) > this.lines.lineAt(from) + 1;
    const isLast = this.skipSpaceAfter(comment.end) >= this.text.length;
    return !isApart(end) && (isLast || isApart(comment.end)) ? comment : undefined;
  }

  /** The doc comment that ends right above a line, or at its start. */
  docAbove(line: number, start: number): Span | undefined {
    const indent = this.lines.startOf(line) + this.lines.slice(line).search(/\S|$/);
    const inline = this.byStart.get(indent);
    if (inline?.has("doc") && inline.end <= start) return inline;
    let doc: Span | undefined;
    let below = line;
    for (const comment of this.runBefore(indent)) {
      const first = this.lines.lineAt(comment.start);
      const standsAlone = !this.text.slice(this.lines.startOf(first), comment.start).trim();
      const touches = this.lines.lineAt(this.skipSpaceBefore(comment.end) - 1) >= below - 1;
      if (!standsAlone || !touches || (doc && !comment.has("doc"))) break;
      const prose = comment.part("text") ?? comment;
      if (comment.has("doc")) doc = { start: prose.start, end: doc?.end ?? prose.end };
      if (comment.setting("doc") === "block") break;
      below = first;
    }
    return doc;
  }

  /** The comments and decorators that lead up to an offset, nearest first. */
  private *runBefore(offset: number): Generator<Tag> {
    let tag = this.byEnd.get(this.skipSpaceBefore(offset));
    for (; tag; tag = this.byEnd.get(this.skipSpaceBefore(tag.start))) yield tag;
  }

  private runFrom(offset: number): Tag[] {
    const run: Tag[] = [];
    for (let tag = this.byStart.get(offset); tag; tag = this.byStart.get(this.skipSpaceAfter(tag.end))) run.push(tag);
    return run;
  }

  private skipSpaceAfter(offset: number): number {
    let at = offset;
    while (/\s/.test(this.text.charAt(at))) at++;
    return at;
  }

  private skipSpaceBefore(offset: number): number {
    let at = offset;
    while (/\s/.test(this.text.charAt(at - 1))) at--;
    return at;
  }
}

/** The first sentence of a doc comment or doc string. */
export function summaryOf(doc: string): string | undefined {
  const prose = doc
    .replace(/^~?[a-zA-Z]?["']+|(["']+|\*+\/)\s*$/g, "")
    .replace(/^[ \t]*[/*#;!|-]+ ?/gm, "")
    .replace(/<(?:see|(?:type)?paramref) \w+="(.*?)" ?\/>|\{@(?:link|linkplain|code|literal)\s+#?(.*?)\}/gs, "$1$2")
    .replace(/<summary>|<inheritdoc.*?>|<\/?(?:c|code|b|i|em)>/g, "")
    .replace(/<\/summary>|<p>/g, "\n\n")
    .trim()
    .replace(/^[@\\](brief|notice|title|dev)\b/, "");
  const [paragraph = ""] = prose.split(/\n\s*\n|(?:^|\n)\s*@\w/);
  const [sentence = ""] = oneLine(paragraph).split(/(?<=[.!?]) (?=\p{Lu})/u);
  return clip(sentence, LONGEST_SUMMARY) || undefined;
}
