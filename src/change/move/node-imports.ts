// The `import`, `export … from` and `require` statements of JavaScript and TypeScript.
import type { Call } from "../../engine/call.js";
import { DEFAULT_EXPORT } from "../../syntax/flow-facts.js";
import type { SourceFile } from "../../workspace/source-file.js";
import { indentOf } from "../edit/indent.js";
import { nodesOfType } from "../nodes.js";
import { type Binding, type ImportStatement, listLike, WHOLE_MODULE } from "./statements.js";

const STATEMENT =
  /^(?<keyword>import|export)\b\s*(?:(?<type>type\b(?!\s*(?:,|from\s*["'])))?\s*(?<plain>[^{}"'=()]*?)(?:\{(?<named>[^{}]*)\})?\s*from\s*)?(["'])(?<module>[^"'\n]*)\5/;
const REQUIRE =
  /^(?:const|let|var)\s+(?:(?<whole>[\w$]+)|\{(?<named>[\w$\s,:]*)\})\s*=\s*require\((["'])(?<module>[^"'\n]*)\3\)(?:\.(?<member>[\w$]+))?\s*;?\s*$/;
const COMMENT = /\/\*[\s\S]*?\*\/|(?<=^|\s)\/\/.*/g;

export async function nodeStatements(call: Call, file: SourceFile): Promise<ImportStatement[]> {
  const spans = await nodesOfType(call, file, /^((import|export)_statement|(lexical|variable)_declaration)$/);
  return spans.flatMap((span): ImportStatement[] => {
    const text = file.text.slice(span.start, span.end);
    const indent = indentOf(file.lines.slice(file.lines.lineAt(span.start)));
    if (!/^(import|export)/.test(text)) return requireOf(text).map((each) => ({ ...span, ...each, text, indent }));
    const { keyword, type, plain = "", named = "", module } = STATEMENT.exec(text.replace(COMMENT, " "))?.groups ?? {};
    if (module === undefined) return [];
    const bindingsIn = (list: string, unnamed?: string) =>
      list.split(",").flatMap((item): Binding[] => {
        const [, ownType, name, alias] = /^\s*(type\s+(?!as\s+\S+\s*$))?(\S+)(?:\s+as\s+(\S+))?\s*$/.exec(item) ?? [];
        if (!name || (name === WHOLE_MODULE && !alias)) return [];
        return [
          {
            name: name === WHOLE_MODULE ? name : (unnamed ?? name),
            local: alias ?? name,
            isType: Boolean(type ?? ownType),
          },
        ];
      });
    const bindings = [...bindingsIn(plain, DEFAULT_EXPORT), ...bindingsIn(named)];
    return [
      { ...span, text, indent, module, bindings, isReexport: keyword === "export", isWildcard: plain.trim() === "*" },
    ];
  });
}

function requireOf(text: string): Pick<ImportStatement, "module" | "bindings" | "isRequire">[] {
  const { whole, named, module, member } = REQUIRE.exec(text.replace(COMMENT, " "))?.groups ?? {};
  if (module === undefined || (named !== undefined && member !== undefined)) return [];
  const unpacked = (named ?? "").split(",").flatMap((item) => {
    const [name, local = name] = item.split(":").map((each) => each.trim());
    return name && local ? [{ name, local }] : [];
  });
  return [{ module, isRequire: true, bindings: whole ? [{ name: member ?? WHOLE_MODULE, local: whole }] : unpacked }];
}

function printRequire(statement: ImportStatement): string {
  const { module, bindings, text } = statement;
  const [keyword, quote] = [/^(?:let|var)\b/.exec(text)?.[0] ?? "const", /["']/.exec(text)?.[0] ?? '"'];
  const items = bindings.map(({ name, local }) => (name === local ? name : `${name}: ${local}`));
  const whole = bindings.find(({ name }) => name === WHOLE_MODULE)?.local;
  const pattern = whole ?? listLike(statement, items, "{", "}", `{ ${items.join(", ")} }`);
  return `${keyword} ${pattern} = require(${quote}${module}${quote})${text === "" || text.endsWith(";") ? ";" : ""}`;
}

export function printNode(statement: ImportStatement): string {
  if (statement.isRequire) return printRequire(statement);
  const { module, bindings, isReexport, text } = statement;
  const [, quote = '"', end = ";"] = /(["'])[^"'\n]*\1(\s*(?:with|assert)\s*\{[^{}]*\};?|;?)$/.exec(text) ?? [];
  const areTypes = bindings.every(({ isType }) => isType);
  const whole = bindings.find(({ name }) => name === WHOLE_MODULE);
  const bare =
    isReexport || (areTypes && bindings.length > 1)
      ? undefined
      : bindings.find(({ name, isType }) => name === DEFAULT_EXPORT && (areTypes || !isType));
  const items = bindings
    .filter((binding) => binding !== whole && binding !== bare)
    .map(
      ({ name, local, isType }) =>
        `${isType && !areTypes ? "type " : ""}${name === local ? name : `${name} as ${local}`}`,
    );
  const space = /\{[^\s]/.test(text) ? "" : " ";
  const list =
    items.length > 0 ? listLike(statement, items, "{", "}", `{${space}${items.join(", ")}${space}}`) : undefined;
  const clause = [bare?.local, whole && `* as ${whole.local}`, list].filter(Boolean).join(", ");
  return `${isReexport ? "export" : "import"} ${areTypes ? "type " : ""}${clause} from ${quote}${module}${quote}${end}`;
}
