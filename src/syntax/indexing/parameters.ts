// The parameters that tell overloads apart. A prototype has no function in the flow facts, so they are read as text.
import { CodeText } from "../code-text.js";
import type { FileFacts, Unit } from "../facts.js";

export interface DeclaredParameter {
  /** Its type's own name, with `[]` or `*` after it, and without qualifiers or arguments. */
  type: string;
  isOptional?: boolean;
  isRest?: boolean;
  /** It is the receiver of an extension method. */
  isReceiver?: boolean;
}

const MODIFIERS =
  /\b(const|final|volatile|struct|class|enum|typename|ref|out|in|this|params|scoped|readonly|signed)\b/g;
const ANNOTATIONS = /@[\w.]+(\([^)]*\))?|^\s*\[[^\]]*\]/g;
const QUALIFIERS = /\w*(::|\.(?!\.))(?=\w)/g;
const [OPENING, CLOSING] = ["(<[{", ")>]}"];
const LONGEST_LIST = 4_000;

/** By the position of each function among the units. */
export function parametersOf({ units, comments }: FileFacts, text: string): Record<number, DeclaredParameter[]> {
  const code = new CodeText(text, comments).text;
  const entries = units.flatMap((unit, position) => {
    const isFunction = unit.category === "symbol" && unit.role !== "type" && unit.role !== "value";
    const list = isFunction ? listOf(unit, code) : undefined;
    return list ? [[position, list.map(parameterIn)] as const] : [];
  });
  return Object.fromEntries(entries);
}

function listOf({ nameAt, name, end }: Unit, code: string): string[] | undefined {
  const header = code.slice(nameAt + name.length, Math.min(end, nameAt + LONGEST_LIST));
  const open = /^\s*(<[^(){};]*>)?\s*\(/.exec(header)?.[0].length;
  if (open === undefined) return undefined;
  const plain = header.replace(/"(\\.|[^"\\])*"|'(\\.|[^'\\])'|->|=>|<</g, (token) => "_".repeat(token.length));
  const pieces: string[] = [];
  for (let [at, from, depth] = [open, open, 0]; at < plain.length; at++) {
    const character = plain.charAt(at);
    if (depth === 0 && (character === "," || character === ")")) {
      pieces.push(plain.slice(from, at).trim());
      from = at + 1;
      if (character === ")") return pieces.filter((piece) => piece !== "" && piece !== "void");
    } else depth += Number(OPENING.includes(character)) - Number(CLOSING.includes(character));
  }
  return undefined;
}

function parameterIn(source: string): DeclaredParameter {
  const [declared = "", initial] = source.replace(ANNOTATIONS, " ").split("=");
  const afterName = /(?<!:):(?!:)(.*)/s.exec(declared)?.[1] ?? declared;
  const typed = afterName.replace(/<.*>/s, " ").replace(MODIFIERS, " ").replace(QUALIFIERS, "");
  const suffix = /\[/.test(typed) ? "[]" : /\*/.test(typed) ? "*" : "";
  return {
    type: (/\w+/.exec(typed)?.[0] ?? "") + suffix,
    isOptional: initial !== undefined || undefined,
    isRest: /\.\.\.|\b(params|vararg)\b/.test(declared) || undefined,
    isReceiver: /^\s*this\s/.test(declared) || undefined,
  };
}
