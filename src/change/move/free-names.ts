// The places where a file's code refers to its own top-level names.
import type { Call } from "../../engine/call.js";
import { itemAt } from "../../model/collections.js";
import { covers, type Span } from "../../model/lines.js";
import type { Outline } from "../../outline/outline.js";
import { slotOf, TOP_LEVEL } from "../../syntax/flow-facts.js";
import { nodesOfType, stringLiterals } from "../nodes.js";

export interface FreeName extends Span {
  name: string;
  /** It is evaluated while the file loads. */
  isEager: boolean;
  isWrite: boolean;
}

/** Identifiers that are not variables: a member, a keyword argument, or a parameter in a type. */
const LABELS = {
  python: { before: /[(,]\s*$/, after: /^\s*=(?!=)/ },
  node: { before: /(?:[(,[]|\.\.\.)\s*$/, after: /^\??:/ },
};
const MEMBER = /(?<!\.\.)\.\s*$/;
const REACH = 80;

/** Flow facts leave out types, so this takes every identifier that the facts do not show to be local. */
export async function freeNames(
  call: Call,
  { file, facts }: Outline,
  family: keyof typeof LABELS,
): Promise<FreeName[]> {
  if (!facts) return [];
  const { flow } = facts;
  const { text } = file;
  const isLocal = (slot: number) => {
    const { kind, owner } = itemAt(flow.places, slot);
    return kind === "local" || kind === "parameter" || (kind === "import" && owner !== TOP_LEVEL);
  };
  const locals = new Set([
    ...flow.places.flatMap(({ at }, place) => (isLocal(place) ? [at] : [])),
    ...flow.uses.filter(({ place }) => isLocal(slotOf(flow, place))).map(({ start }) => start),
  ]);
  const uses = new Map(flow.uses.map((use) => [use.start, use]));
  const declarations = new Set(facts.units.filter(({ category }) => category === "symbol").map(({ nameAt }) => nameAt));
  const identifiers = await nodesOfType(call, file, /^(identifier|type_identifier|shorthand_property_identifier)$/);
  const spans = identifiers.filter(({ start, end }) => {
    const [before, after] = [text.slice(Math.max(0, start - REACH), start), text.slice(end, end + REACH)];
    const isLabel =
      !uses.has(start) &&
      (MEMBER.test(before) || (LABELS[family].before.test(before) && LABELS[family].after.test(after)));
    return !isLabel && !locals.has(start) && !declarations.has(start);
  });
  return [...spans, ...(family === "python" ? await inQuotedTypes(call, file) : [])].map((span) => {
    const use = uses.get(span.start);
    const isUpdated =
      /^(\+\+|--|\s*(\*\*|\?\?|\|\||&&|[-+*/%|&^])=)/.test(text.slice(span.end, span.end + REACH)) ||
      /(\+\+|--)$/.test(text.slice(span.start - 2, span.start));
    const isWrite = use?.end === span.end && (use.kind === "write" || isUpdated);
    return {
      ...span,
      name: text.slice(span.start, span.end),
      isEager: use?.fn === TOP_LEVEL && use.kind !== "type",
      isWrite,
    };
  });
}

async function inQuotedTypes(call: Call, file: Outline["file"]): Promise<Span[]> {
  const [types, literals] = await Promise.all([nodesOfType(call, file, /^type$/), stringLiterals(call, file)]);
  const isType = (literal: Span) =>
    types.some((type) => covers(type, literal)) ||
    /(?:cast\(|bound=|__all__[^\]]*)\s*$/.test(file.text.slice(Math.max(0, literal.start - 2000), literal.start));
  return literals.filter(isType).flatMap(({ start, end }) =>
    [...file.text.slice(start, end).matchAll(/(?<![\w.])[\p{L}_][\p{L}\p{N}_]*/gu)].map(({ index, 0: word }) => ({
      start: start + index,
      end: start + index + word.length,
    })),
  );
}
