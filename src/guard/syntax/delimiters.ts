// Pairs brackets, quotes and block keywords without a grammar.
import type { SourceFile } from "../../workspace/source-file.js";
import type { DelimiterRule, SyntaxFault } from "./rules.js";

const BLOCK_END = "(?<![\\w.:@$])end(?![\\w?!]|:\\s)";

interface Token {
  text: string;
  at: number;
  /** Absent for an unterminated quote or comment. */
  pair?: { opens: boolean; closer: string; opener: string };
}

/** The first unmatched delimiter, if any. Later ones are usually consequences of it. */
export function unmatchedDelimiters(file: SourceFile, rule: DelimiterRule): SyntaxFault[] {
  const lost = firstUnmatched(file, rule, rule.skip);
  const isPairedOtherwise = lost && rule.alternatives && !firstUnmatched(file, rule, [rule.alternatives, ...rule.skip]);
  return lost && !isPairedOtherwise ? [lost] : [];
}

function firstUnmatched(file: SourceFile, rule: DelimiterRule, skip: readonly string[]): SyntaxFault | undefined {
  const fault = ({ at }: Token, message: string) => ({ ...file.lines.positionAt(at), message });
  const partnerOf = ({ pair }: Token) => (pair?.opens ? pair.closer : pair?.opener);
  const unclosed = (token: Token) => fault(token, `${token.text} is never closed; missing ${partnerOf(token)}`);
  const indentAt = ({ at }: Token) => file.lines.slice(file.lines.lineAt(at)).search(/\S/);
  const open: Token[] = [];
  const closed: [opener: Token, closer: Token][] = [];
  // An unclosed bracket takes the closer of the bracket around it, so look for a closer that is indented too little.
  const culpritFrom = (outer: Token) =>
    closed.find(([opener, closer]) => {
      const startsLine = file.lines.positionAt(closer.at).column === indentAt(closer) + 1;
      const isOutdented = startsLine && indentAt(closer) < indentAt(opener);
      return opener.at > outer.at && partnerOf(opener) === partnerOf(outer) && isOutdented;
    })?.[0] ?? outer;

  for (const token of tokensIn(file.text, rule, skip)) {
    if (!token.pair) return fault(token, `${token.text} is never closed`);
    if (token.pair.opens) {
      open.push(token);
      continue;
    }
    const opener = open.pop();
    if (!opener) return fault(token, `${token.text} closes nothing; remove it or add the missing ${partnerOf(token)}`);
    if (partnerOf(opener) !== token.text) {
      const { line } = file.lines.positionAt(token.at);
      return fault(opener, `${opener.text} meets ${token.text} on line ${line}; missing ${partnerOf(opener)}`);
    }
    closed.push([opener, token]);
  }
  const innermost = open.at(-1);
  return innermost && unclosed(culpritFrom(innermost));
}

/** The brackets, and any unterminated quote or comment. */
function* tokensIn(text: string, rule: DelimiterRule, skip: readonly string[]) {
  const { pairs, quote, nestedComment, blockOpeners } = rule;
  const keywords = blockOpeners ? `(?<opener>${blockOpeners})|(?<closer>${BLOCK_END})|` : "";
  const comment = nestedComment ? [`(?<comment>${nestedComment.open})`] : [];
  const token = `(?<token>${keywords}${quote}|[${pairs.replace(/./g, "\\$&")}])`;
  const scanner = new RegExp([...comment, ...skip, token].join("|"), "gm");
  for (let match = scanner.exec(text); match; match = scanner.exec(text)) {
    if (nestedComment && match.groups?.comment) {
      const end = endOfComment(text, match.index, nestedComment);
      if (end !== undefined) {
        scanner.lastIndex = end;
        continue;
      }
    } else if (!match.groups?.token) continue;
    yield { text: match[0], at: match.index, pair: pairOf(match, pairs) } satisfies Token;
  }
}

function pairOf({ 0: text, groups }: RegExpExecArray, pairs: string): Token["pair"] {
  if (groups?.opener || groups?.closer) return { opens: !groups.closer, opener: "opening keyword", closer: "end" };
  const place = text.length === 1 ? pairs.indexOf(text) : -1;
  const first = place - (place % 2);
  return place === -1
    ? undefined
    : { opens: place === first, opener: pairs.charAt(first), closer: pairs.charAt(first + 1) };
}

function endOfComment(text: string, start: number, { open, close }: { open: string; close: string }) {
  const marks = new RegExp(`(${open})|${close}`, "g");
  marks.lastIndex = start;
  let depth = 0;
  for (const mark of text.matchAll(marks)) {
    depth += mark[1] ? 1 : -1;
    if (depth === 0) return mark.index + mark[0].length;
  }
  return undefined;
}
