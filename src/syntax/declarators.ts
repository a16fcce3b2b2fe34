import type { Span } from "../model/lines.js";
import { tagAt } from "./tag-tree.js";
import type { Tag } from "./tags.js";

/** Finds the `name` and the `owner` inside each `declarator` part, such as `*ns::Pool::get(int)`. */
export function resolveDeclarators(root: Tag, tags: readonly Tag[]): void {
  for (const tag of tags) {
    for (const declarator of tag.parts("declarator")) {
      const { name, qualifiers } = unwrap(root, declarator);
      const [first, last] = [qualifiers[0], qualifiers.at(-1)];
      tag.addPart("name", name);
      // An entry shows the fully qualified owner, while flow facts need only the type's own name.
      if (first && last) tag.addPart("owner", tag.kind === "symbol" ? { start: first.start, end: last.end } : last);
    }
  }
}

function unwrap(root: Tag, span: Span): { name: Span; qualifiers: Span[] } {
  const tag = tagAt(root, span);
  const inner = tag?.kind === "pass" ? tag.part("value") : tag?.kind === "member" ? tag.part("name") : undefined;
  if (!tag || !inner) return { name: span, qualifiers: [] };
  const { name, qualifiers } = unwrap(root, inner);
  const object = tag.part("object");
  return { name, qualifiers: object ? [unwrap(root, object).name, ...qualifiers] : qualifiers };
}
