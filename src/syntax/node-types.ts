import type { Grammar } from "./grammar.js";

/** The words that a query over a grammar can use. */
export interface NodeTypes {
  named: string[];
  /** Tokens, which a query writes in quotes. */
  anonymous: string[];
  fields: string[];
  /** Each with the types that it stands for, where the grammar's build records them. */
  supertypes: Record<string, string[]>;
}

const sorted = (names: readonly (string | null | undefined)[]) =>
  [...new Set(names.flatMap((name) => name || []))].sort();

export function nodeTypes({ treeSitter }: Grammar, _input?: undefined): NodeTypes {
  const { types, fields, supertypes } = treeSitter;
  const visible = (named: boolean) =>
    sorted(types.filter((_, id) => treeSitter.nodeTypeIsVisible(id) && treeSitter.nodeTypeIsNamed(id) === named));
  const subtypesOf = (id: number) => sorted(treeSitter.subtypes(id).map((subtype) => types[subtype]));
  return {
    named: visible(true),
    anonymous: visible(false),
    fields: sorted(fields),
    supertypes: Object.fromEntries(
      supertypes.flatMap((id) => (types[id] ? [[types[id], subtypesOf(id)] as const] : [])),
    ),
  };
}
