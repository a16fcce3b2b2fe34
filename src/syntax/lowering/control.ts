// The last pass: branches, loops, handlers and jumps. Their tags stand beside the tree of flow tags, not in it.
import { itemAt } from "../../model/collections.js";
import { covers, type Span } from "../../model/lines.js";
import { type Control, type Jump, OPERATORS, type Operand } from "../control-facts.js";
import type { FunctionId } from "../flow-facts.js";
import { isTransparent, tagAt } from "../tag-tree.js";
import type { Tag, TagKind } from "../tags.js";
import type { Lowering } from "./lowering.js";

/** An empty handler: only punctuation, `pass` or `...`. One with a comment is not empty, since that shows intent. */
const NO_CODE = /^[\s{};]*(pass|\.\.\.)?[\s{};]*$/;
const JUMP_SETTINGS = { throws: "throw", again: "continue", breaks: "break", goes: "goto" } as const;

export function lowerControl(tags: readonly Tag[], lowering: Lowering): void {
  const reader = new ControlReader(tags, lowering);
  const { controls } = lowering.builder.facts;
  for (const tag of tags) {
    if (tag.isControl || tag.kind === "return" || tag.kind === "function") controls.push(...reader.constructsOf(tag));
  }
  for (const { tag, target, key, value: written } of lowering.writes) {
    const value = reader.operand(tag, written);
    const { kind, at } = itemAt(lowering.builder.facts.places, target);
    const isDefault = kind === "parameter" && at === tag.start;
    if (isDefault || (value.place !== undefined && !reader.isTest(value))) continue;
    const [start, end] = [Math.min(tag.start, written.start), written.end];
    controls.push({ kind: "assignment", start, end, fn: lowering.fnOf(tag), target, key, value });
  }
}

class ControlReader {
  /** The end offsets of the tests, by their start offset. */
  private readonly tests = new Map<number, number[]>();
  private readonly lowerers: Partial<Record<TagKind, (tag: Tag) => Control[]>> = {
    test: (tag) => this.test(tag),
    guard: (tag) => this.branches(tag),
    switch: (tag) => [this.switch(tag)],
    loop: (tag) => [this.loop(tag)],
    try: (tag) => [this.try(tag)],
    exit: (tag) => [this.jump(tag)],
    target: (tag) => [{ kind: "labelled", ...this.placed(tag), label: this.textOf(tag.part("name")) ?? "" }],
    return: (tag) => [this.return(tag, tag, tag.part("value"), this.lowering.fnOf(tag))],
    function: (tag) => this.results(tag),
  };

  constructor(
    tags: readonly Tag[],
    private readonly lowering: Lowering,
  ) {
    for (const { kind, start, end } of tags)
      if (kind === "test") this.tests.set(start, [...(this.tests.get(start) ?? []), end]);
  }

  constructsOf(tag: Tag): Control[] {
    return this.lowerers[tag.kind]?.(tag) ?? [];
  }

  isTest({ start, end }: Span): boolean {
    return this.tests.get(start)?.includes(end) ?? false;
  }

  operand(from: Tag, written: Span): Operand {
    let [span, tag] = [written, tagAt(from.isFlow ? from : (from.parent ?? from), written)];
    while (tag && isTransparent(tag)) {
      span = tag.part("value") ?? span;
      tag = tagAt(tag, span);
    }
    return { start: span.start, end: span.end, place: this.lowering.place(tag) };
  }

  private optional(tag: Tag, part: string): Operand | undefined {
    const span = tag.part(part);
    return span && this.operand(tag, span);
  }

  private textOf(span: Span | undefined): string | undefined {
    return span && this.lowering.builder.textOf(span);
  }

  private placed({ start, end, parent }: Tag): Span & { fn: FunctionId } {
    const { scopes } = this.lowering;
    return { start, end, fn: parent ? (scopes.opened.get(parent) ?? scopes.of(parent)).fn : 0 };
  }

  private test(tag: Tag): Control[] {
    const operator = OPERATORS.find((each) => tag.has(each));
    const operands = tag.parts("operand").map((span) => this.operand(tag, span));
    return operator ? [{ kind: "test", ...this.placed(tag), operator, operands }] : [];
  }

  /** Each further condition, as of an `elif`, is a branch inside the `else` of the one before. */
  private branches(tag: Tag): Control[] {
    const { fn, end } = this.placed(tag);
    const others = tag.parts("else");
    return tag.parts("condition").map((written, index): Control => {
      const other = others[index];
      const taken = tag.part("then") ?? { start: written.end, end: other?.start ?? end };
      const skipped = other && { start: other.start, end };
      const [whenTrue, whenFalse] = tag.has("unless") ? [skipped, taken] : [taken, skipped];
      const start = (others[index - 1] ?? tag).start;
      return { kind: "branch", start, end, fn, condition: this.operand(tag, written), whenTrue, whenFalse };
    });
  }

  private switch(tag: Tag): Control {
    const values = tag.parts("value");
    let next = 0;
    const cases = tag.parts("case").map(({ start, end }) => {
      const own: Operand[] = [];
      for (let value = values[next]; value && value.start < end; value = values[++next])
        own.push(this.operand(tag, value));
      return { start, end, values: own, isDefault: tag.parts("default").some((each) => covers({ start, end }, each)) };
    });
    const traits = { fallsThrough: tag.has("falls"), takesBreak: tag.has("breaks"), isExhaustive: tag.has("blocks") };
    return { kind: "switch", ...this.placed(tag), subject: this.optional(tag, "subject"), cases, ...traits };
  }

  private loop(tag: Tag): Control {
    const value = tag.has("lazy") ? this.lowering.place(tagAt(tag.parent ?? tag, tag)) : undefined;
    return {
      kind: "loop",
      ...this.placed(tag),
      body: tag.part("body") ?? { start: tag.start, end: tag.end },
      condition: this.optional(tag, "condition"),
      update: tag.part("update"),
      testsLast: tag.has("last"),
      isEndless: tag.has("endless"),
      lazy: value === undefined ? undefined : { value, eager: tag.part("eager") },
    };
  }

  private try(tag: Tag): Control {
    // Without braces, a handler that does nothing has no node that could stand for its code.
    const isSaidEmpty = tag.has("empty") && tag.setting("empty") !== "false";
    const handlers = tag.parts("handler").map(({ start, end }) => ({
      start,
      end,
      isEmpty: isSaidEmpty || NO_CODE.test(this.lowering.builder.textOf({ start, end })),
      isBroad: tag.parts("broad").some((each) => each.start === start),
    }));
    const body = tag.part("body") ?? { start: tag.start, end: (handlers[0] ?? tag).start };
    const [otherwise, finalizer] = [tag.part("else"), tag.part("finally")];
    return { kind: "try", ...this.placed(tag), body, handlers, otherwise, finalizer };
  }

  private jump(tag: Tag): Jump {
    const [, kind = "return"] = Object.entries(JUMP_SETTINGS).find(([setting]) => tag.has(setting)) ?? [];
    return { kind, ...this.placed(tag), label: this.textOf(tag.part("label")) };
  }

  private return(tag: Tag, { start, end }: Span, value: Span | undefined, fn: FunctionId): Jump {
    return { kind: "return", start, end, fn, value: value && this.operand(tag, value) };
  }

  /** An expression that is a function's body, or its last statement, returns. */
  private results(tag: Tag): Jump[] {
    const fn = this.lowering.scopes.opened.get(tag)?.fn ?? 0;
    const results = tag.parts("result").filter((span) => tagAt(tag, span)?.kind !== "scope");
    return results.map((span) => this.return(tag, span, span, fn));
  }
}
