// The occurrences of names in imports: the imported name, types in its path, and modules used as values.
import { covers } from "../../model/lines.js";
import type { Extraction } from "../extract.js";
import { type ImportFact, TOP_LEVEL } from "../flow-facts.js";
import type { Lowering } from "../lowering/lowering.js";
import type { Tag } from "../tags.js";
import type { Spot } from "./sites.js";

/** In these, a module is used as a whole. If it is stored in a variable, that variable's uses show what is taken. */
const USES_WHOLE = new Set<Tag["kind"] | undefined>(["function", "return", "property", "assign", "call", "list"]);
const TYPE_STEP = /(?<![\p{L}\p{N}_])\p{Lu}[\p{L}\p{N}_]*/gu;

export function importSpotsOf({ tags, lowering }: Extraction): Spot[] {
  const facts = new Map(lowering.builder.facts.imports.map((fact) => [`${fact.place}@${fact.at}`, fact]));
  const imports = tags.filter(({ kind }) => kind === "import");
  return imports.flatMap((tag) => {
    const fact = facts.get(`${lowering.place(tag)}@${tag.start}`);
    return fact ? [...spotOf(tag, fact, lowering), ...typesOnTheWay(tag, lowering)] : [];
  });
}

function spotOf(tag: Tag, { place, name, wildcard }: ImportFact, { scopes }: Lowering): Spot[] {
  const isExpression = !scopes.declared.has(tag.start) && !wildcard;
  const at = (tag.part("name") ?? tag).start;
  let user = tag.parent;
  while (user?.kind === "pass" || user?.kind === "await") user = user.parent;
  const callee = user?.kind === "call" ? user.part("callee") : undefined;
  if (isExpression && callee && covers(callee, tag)) return [{ place, usage: "call", at }];
  if (name === undefined) return isExpression && USES_WHOLE.has(user?.kind) ? [{ place, usage: "read", at }] : [];
  if (!isExpression || user?.kind === "export") return [{ place, usage: "import", at }];
  return [{ place, usage: tag.setting("type") === "" ? "type" : "read", at, qualifies: user?.kind === "member" }];
}

/** `Limits` in `import static shop.Limits.MAX` or `use shop::Limits::*` is a use of that type. */
function typesOnTheWay(tag: Tag, lowering: Lowering): Spot[] {
  const { builder, scopes } = lowering;
  const steps = tag.has("qualified") ? tag.parts("module") : [];
  const words = steps.flatMap((part, position) =>
    [...builder.textOf(part).matchAll(TYPE_STEP)].map(({ 0: name, index }) => {
      const before = [...steps.slice(0, position), { start: part.start, end: part.start + index }];
      const spelled = before.map((span) => builder.textOf(span)).join(tag.setting("separator") ?? ".");
      return { name, at: part.start + index, holder: spelled.replace(/\W+$/, "") };
    }),
  );
  return words.map(({ name, at, holder }): Spot => {
    if (holder === "")
      return { place: scopes.lookUp(name, scopes.of(tag), at) ?? builder.global(name, at), usage: "import", at };
    const place = builder.slot("import", name, TOP_LEVEL, at);
    builder.facts.imports.push({ module: holder, name, place, at });
    return { place, usage: "import", at };
  });
}
