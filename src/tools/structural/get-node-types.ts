import { SightlineError } from "../../model/errors.js";
import { type Result, resultWith } from "../../model/result.js";
import type { NodeTypes } from "../../syntax/node-types.js";
import { languageNamed } from "../common/arguments.js";
import { firstFitting, textBudget } from "../common/budget.js";
import { TEXT } from "../common/parameters.js";
import type { ArgumentsOf, Tool } from "../tool.js";

const parameters = {
  type: "object",
  properties: { language: TEXT, match: { type: "string", description: "Part of a name; a|b for either" } },
  required: ["language"],
  additionalProperties: false,
} as const;

export interface NodeTypesResult extends Result, NodeTypes {
  language: string;
}

export const getNodeTypes: Tool<ArgumentsOf<typeof parameters>, NodeTypesResult> = {
  name: "get_node_types",
  description: "A grammar's node types and fields, for tree-sitter queries.",
  parameters,
  async run({ language, match = "" }, call) {
    const grammar = languageNamed(call, language);
    const types = await call.engine.syntax.pool.run("nodeTypes", grammar, undefined);
    if (!types.ok) throw new SightlineError("unavailable", types.reason, "Choose another language.");
    const wanted = matching(types.value, match);
    const lines = linesOf(wanted, match !== "");
    const remarks = lines.length === 0 ? [`no name in ${grammar.name} contains "${match}"`] : [];
    return {
      result: { ...resultWith([], remarks), language: grammar.name, ...wanted },
      render() {
        const shown = firstFitting(lines, textBudget(call));
        const cut = shown.length < lines.length ? ["more (cut by limits.resultBytes): narrow with match"] : [];
        return [...shown, ...cut].join("\n");
      },
    };
  },
};

function matching({ named, anonymous, fields, supertypes }: NodeTypes, match: string): NodeTypes {
  // Also try the whole text, since `||` is a token.
  const parts = [match, ...match.split("|").filter(Boolean)].map((part) => part.toLowerCase());
  const isWanted = (name: string) => parts.some((part) => name.toLowerCase().includes(part));
  return {
    named: named.filter(isWanted),
    anonymous: anonymous.filter(isWanted),
    fields: fields.filter(isWanted),
    supertypes: Object.fromEntries(Object.entries(supertypes).filter(([name]) => isWanted(name))),
  };
}

function linesOf({ named, anonymous, fields, supertypes }: NodeTypes, isNarrowed: boolean): string[] {
  const line = (title: string, names: readonly string[]) => (names.length > 0 ? [`${title}: ${names.join(" ")}`] : []);
  const always = [...line("node types", named), ...line("fields", fields)];
  // The tokens and the members of supertypes double the text, and few queries need them.
  if (!isNarrowed) return [...always, ...line("supertypes", Object.keys(supertypes))];
  const members = Object.entries(supertypes).flatMap(([name, types]) => line(`supertype ${name}`, types));
  const tokens = anonymous.map((token) => JSON.stringify(token));
  return [...always, ...members, ...line("tokens", tokens)];
}
