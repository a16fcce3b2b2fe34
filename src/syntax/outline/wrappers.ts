// `const save = debounce(() => …)` defines `save`, though the function is only an argument.
import { itemAt } from "../../model/collections.js";
import { covers, type Span } from "../../model/lines.js";
import { type FlowFacts, slotOf } from "../flow-facts.js";
import { bareTagAt } from "../tag-tree.js";
import type { Tag } from "../tags.js";
import type { KnownCall } from "./callback-units.js";

/** The name of the variable or member that gets a function literal through one or more wrappers. */
export function wrapperVariable(
  fn: Tag,
  facts: FlowFacts,
  callAt: (tag: Tag) => KnownCall | undefined,
): Span | undefined {
  for (let tag = fn.parent; tag; tag = tag.parent) {
    if (tag.kind === "declare" || tag.kind === "assign") return soleTargetOf(tag);
    if (tag.kind === "pass" || tag.kind === "argument" || tag.has("transparent")) continue;
    const call = tag.kind === "call" ? callAt(tag) : undefined;
    const given = tag
      .parts("argument")
      .find((argument) => ["function", "call"].includes(bareTagAt(tag, argument)?.kind ?? ""));
    if (!call || !mayWrap(call, facts) || !covers(given ?? tag.part("argument") ?? fn, fn)) return undefined;
  }
  return undefined;
}

function soleTargetOf(binding: Tag): Span | undefined {
  const [target, ...others] = binding.parts("target");
  const tag = bareTagAt(binding, target);
  if (others.length > 0) return undefined;
  if (tag?.kind === "member") return tag.part("name");
  return !tag || tag.kind === "reference" ? target : undefined;
}

/** A known call is a wrapper if it returns its callback or that one's result. A method of a local value is not. */
function mayWrap({ fact, symbol }: KnownCall, facts: FlowFacts): boolean {
  if (symbol) return symbol.model.returns === "$0" || (symbol.model.returns === "$result" && !symbol.isGuess);
  const slot = slotOf(facts, fact.callee);
  const isModule = () =>
    itemAt(facts.places, slot).kind === "global" || facts.imports.some(({ place }) => place === slot);
  return slot === fact.callee || isModule();
}
