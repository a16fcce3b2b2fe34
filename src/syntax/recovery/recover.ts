// One construct that a grammar cannot parse can turn all that follows into an error. This finds the constructs to
// blame, by parsing each block alone inside the headers around it, so that the rest can be parsed without them.
import { remember } from "../../model/collections.js";
import type { Span } from "../../model/lines.js";
import type { ParseError } from "../facts.js";
import { applyPatches, type Patch } from "../masks.js";
import { areContained, damageOf, sizeOf } from "./damage.js";
import { type Block, Layout } from "./layout.js";

/** The budget of the search, in parsed characters: a multiple of the text's length plus a constant, up to a maximum. */
const EFFORT = { perCharacter: 12, extra: 100_000, most: 1_000_000 };
const DEEPEST_NESTING = 24;
const WORDS_TRIED = 8;

/** The text before and after a block that makes it a whole file. */
interface Frame {
  before: string;
  after: string;
  depth: number;
}

interface Trial {
  masked: Patch[];
  /** The characters that are masked or in error. */
  loss: number;
  isClean: boolean;
  /** No error reaches past its line. */
  isContained: boolean;
}

function outsideBodies({ start, end, bodies }: Block): Span[] {
  const starts = [start, ...bodies.map((body) => body.end)];
  return starts
    .map((from, at) => ({ start: from, end: bodies[at]?.start ?? end }))
    .filter((span) => span.start < span.end);
}

export class Recovery {
  private readonly layout: Layout;
  private readonly parsed = new Map<string, ParseError[]>();
  /** Without its opening tag, the code of a template is mere text. */
  private readonly prologue: string;
  private effortLeft: number;

  constructor(
    private readonly text: string,
    private readonly within: Span,
    private readonly errorsOf: (text: string) => ParseError[],
  ) {
    this.prologue = /^<\?\w+\s/.exec(text)?.[0] ?? "";
    this.layout = new Layout(text, { start: Math.max(within.start, this.prologue.length), end: within.end });
    this.effortLeft = Math.min(EFFORT.most, sizeOf([within]) * EFFORT.perCharacter + EFFORT.extra);
  }

  /** What to patch. With `strict`, also the blocks whose errors seem to harm nothing else. */
  culprits(strict: boolean): Patch[] {
    return this.culpritsIn(this.within, { before: this.prologue, after: "", depth: 0 }, strict);
  }

  private culpritsIn(body: Span, frame: Frame, strict: boolean): Patch[] {
    return this.layout.blocksIn(body).flatMap((block) => this.repair(block, frame, strict));
  }

  /** The patches that make a block parse with the least loss of code. */
  private repair(block: Block, frame: Frame, strict: boolean): Patch[] {
    if (this.effortLeft <= 0 || frame.depth > DEEPEST_NESTING) return [];
    const isEnough = ({ isClean, isContained }: Trial) => (strict ? isClean : isContained);
    let best = this.attempt(block, frame, []);
    if (isEnough(best)) return [];
    for (const masked of this.repairsOf(block, frame, strict)) {
      const trial = this.attempt(block, frame, masked);
      if (strict ? trial.isClean : trial.loss < best.loss) best = trial;
      if (isEnough(best) || this.effortLeft <= 0) break;
    }
    return best.masked;
  }

  /** From the least loss to the most. */
  private *repairsOf(block: Block, frame: Frame, strict: boolean): Generator<Patch[]> {
    const { bodies } = block;
    const fits = (masked: Patch[]) => this.effortLeft > 0 && this.attempt(block, frame, masked, bodies).isClean;
    const inner = (header: Patch[], isStrict: boolean) => [
      ...header,
      ...bodies.flatMap((body) => this.culpritsIn(body, this.frameOf(body, block, frame, header), isStrict)),
    ];
    const header = this.headerRepairs(block).find(fits);
    if (header && !strict) yield inner(header, false);
    if (header) yield inner(header, true);
    // What is inside an unknown kind of block may be fine without it.
    if (bodies.length > 0) yield inner(outsideBodies(block), strict);
    if (header) yield [...header, ...bodies];
    yield [block];
  }

  /** The candidates in order: no change, a missing closing brace, masking one word, masking one bracketed list. */
  private headerRepairs(block: Block): Patch[][] {
    const own = this.textOf(block, block.bodies, true);
    const spanAt = (start: number, length: number) => ({
      start: block.start + start,
      end: block.start + start + length,
    });
    // A word before a bracket is most likely the name.
    const words = [...own.matchAll(/\b[A-Za-z_]\w*\b(?!\s*[(<])/g)].slice(0, WORDS_TRIED);
    const lists = [...own.matchAll(/(?<=\()(?:[^()]|\([^()]*\))+(?=\))|(?<=\w)<[^(){};]+>/g)].slice(0, WORDS_TRIED);
    const parts = [...words, ...lists].map(({ 0: part, index }) => [spanAt(index, part.length)]);
    const closers = block.unclosed
      .filter((at) => at < this.within.end)
      .map((at) => ({ start: at, end: at + 1, missing: "}" }));
    return [[], closers, ...parts];
  }

  private frameOf(body: Span, block: Block, outer: Frame, masked: readonly Patch[]): Frame {
    const side = (start: number, end: number) => this.textOf({ start, end }, [...masked, ...block.bodies]);
    return {
      before: `${outer.before}${side(block.start, body.start)}\n`,
      after: side(body.end, block.end + 1) + outer.after,
      depth: outer.depth + 1,
    };
  }

  private attempt(block: Block, { before, after }: Frame, masked: Patch[], omitted: readonly Span[] = []): Trial {
    const text = before + this.textOf({ start: block.start, end: block.end + 1 }, [...masked, ...omitted]) + after;
    const errors = remember(this.parsed, text, () => {
      this.effortLeft -= text.length;
      return this.errorsOf(text);
    });
    const loss = sizeOf(masked) + damageOf(text, errors);
    return { masked, loss, isClean: errors.length === 0, isContained: areContained(text, errors) };
  }

  /** A span's text without the masked parts. Offsets are kept only on demand, since blanks take time to parse. */
  private textOf({ start, end }: Span, masked: readonly Patch[], keepsOffsets = false): string {
    const inside = masked.flatMap((span) =>
      span.start >= start && span.end <= end ? { ...span, start: span.start - start, end: span.end - start } : [],
    );
    const text = applyPatches(this.text.slice(start, end), inside);
    return keepsOffsets || inside.length === 0 ? text : text.replace(/\n(?:[ \r]*\n)+/g, "\n");
  }
}
