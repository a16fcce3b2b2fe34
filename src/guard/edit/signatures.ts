// Decides from their text whether a new signature accepts the calls that the old one did.
import { withoutLayout } from "../ledger/fingerprint.js";

const TOKEN = /(["'`])(?:\\.|(?!\1)[^\\])*\1|[=-]>|\.\.\.|[\p{L}\p{N}_$]+|\S/gu;
const OPENS = new Set("([{<");
const CLOSES = new Set(")]}>");

interface Signature {
  head: string;
  parameters: string[][];
  tail: string;
}

/**
 * Undefined if a call may break. Otherwise the old names of renamed parameters, which break only calls that pass them
 * by name. `isParameter` tells whether a word is a parameter of the old signature.
 */
export function compatibleRenames(
  before: string,
  after: string,
  name: string,
  isParameter: (word: string) => boolean,
): string[] | undefined {
  const [old, now] = [parseSignature(before, name), parseSignature(after, name)];
  if (!old || !now || old.head !== now.head || now.parameters.length < old.parameters.length) return undefined;
  const gainsReturnType = old.tail === "" && /^(:|->)/.test(now.tail);
  if (old.tail !== now.tail && !gainsReturnType) return undefined;
  if (!now.parameters.slice(old.parameters.length).every(isOptional)) return undefined;
  const renamed: string[] = [];
  for (const [index, tokens] of old.parameters.entries()) {
    const whole = now.parameters[index] ?? [];
    const next = tokens.includes("=") || !whole.includes("=") ? whole : whole.slice(0, whole.indexOf("="));
    const changed = tokens.filter((token, at) => token !== next[at]);
    if (next.length !== tokens.length || changed.length > 1) return undefined;
    const [word] = changed;
    if (word === undefined) continue;
    // Swapping two names reorders the parameters, and renaming a destructured one changes a key.
    const isMoved = isParameter(next[tokens.indexOf(word)] ?? "");
    if (!isParameter(word) || isMoved || OPENS.has(tokens[0] ?? "")) return undefined;
    renamed.push(word);
  }
  return renamed;
}

/** Has a default, is marked optional, is variadic, or is Python's `*` before keyword-only parameters. */
function isOptional(tokens: readonly string[]): boolean {
  const isMarked = tokens[1] === "?" && (tokens[2] ?? ":") === ":";
  return isMarked || ["=", "..."].some((sign) => outermostIndex(tokens, sign) !== -1) || tokens[0] === "*";
}

/** Where a token first stands outside every bracket. */
export function outermostIndex(tokens: readonly string[], sought: string): number {
  let depth = 0;
  return tokens.findIndex((token) => {
    depth += Number(OPENS.has(token)) - Number(CLOSES.has(token));
    return depth === 0 && token === sought;
  });
}

/** Takes the first parentheses after the name, or the first at all if the name is absent. */
export function parseSignature(signature: string, name: string): Signature | undefined {
  const tokens: string[] = signature.match(TOKEN) ?? [];
  const named = tokens.findIndex((token, at) => token === name && OPENS.has(tokens[at + 1] ?? ""));
  const open = tokens.indexOf("(", named + 1);
  const parameters: string[][] = [[]];
  let depth = 0;
  for (const [at, token] of open === -1 ? [] : [...tokens.entries()].slice(open + 1)) {
    depth += Number(OPENS.has(token)) - Number(CLOSES.has(token));
    if (depth < 0) {
      const [head = "", tail = ""] = [tokens.slice(0, open), tokens.slice(at + 1)].map((part) =>
        withoutLayout(part.join("")),
      );
      return token === ")" ? { head, parameters: parameters.filter((each) => each.length > 0), tail } : undefined;
    }
    if (depth === 0 && token === ",") parameters.push([]);
    else parameters.at(-1)?.push(token);
  }
  return undefined;
}

/** Whether a text passes an argument under one of these names, as `f(name=1)` and `f(name: 1)` do. */
export function passesByName(text: string, names: readonly string[]): boolean {
  const labels = text.matchAll(/[(,]\s*([\p{L}\p{N}_$]+)\s*[=:](?![=>:])|[(,]\s*\*\*/gu);
  return [...labels].some(([, label]) => (label === undefined ? names.length > 0 : names.includes(label)));
}
