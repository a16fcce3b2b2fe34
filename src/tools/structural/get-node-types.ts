import { SightlineError } from "../../model/errors.js";
import { type Result, resultWith } from "../../model/result.js";
import type { NodeTypes } from "../../syntax/node-types.js";
import { countFitting, textBudget } from "../budget.js";
import type { ArgumentsOf, Tool } from "../tool.js";
import { grammarNamed } from "./grammar-name.js";
import { TEXT } from "./parameters.js";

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
    const grammar = grammarNamed(call, language);
    const types = await call.engine.syntax.pool.run("nodeTypes", grammar, undefined);
    if (!types.ok) throw new SightlineError("unavailable", types.reason, "Choose another language.");
    const parts = [match, ...match.split("|").filter(Boolean)].map((part) => part.toLowerCase());
    const isWanted = (name: string) => parts.some((part) => name.toLowerCase().includes(part));
    const [named, anonymous, fields] = [types.value.named, types.value.anonymous, types.value.fields].map((names) =>
      names.filter(isWanted),
    ) as [string[], string[], string[]];
    const supertypes = Object.entries(types.value.supertypes).filter(([name]) => isWanted(name));
    // The tokens and the members of supertypes double the text, and few queries need them.
    const lists: [string, string[]][] = [
      ["node types", named],
      ["fields", fields],
      ...(match
        ? supertypes.map(([name, members]): [string, string[]] => [`supertype ${name}`, members])
        : [["supertypes", supertypes.map(([name]) => name)] as [string, string[]]]),
      ["tokens", match ? anonymous.map((token) => JSON.stringify(token)) : []],
    ];
    const lines = lists.filter(([, names]) => names.length > 0).map(([title, names]) => `${title}: ${names.join(" ")}`);
    const remarks = lines.length === 0 ? [`no name in ${grammar.name} holds "${match}"`] : [];
    return {
      result: {
        ...resultWith([], remarks),
        language: grammar.name,
        named,
        anonymous,
        fields,
        supertypes: Object.fromEntries(supertypes),
      },
      render() {
        const shown = countFitting(lines, textBudget(call));
        const cut = shown < lines.length ? ["more (cut by limits.resultBytes): narrow with match"] : [];
        return [...lines.slice(0, shown), ...cut].join("\n");
      },
    };
  },
};
