// Parses just enough shell syntax to recognise simple reads. They are verified against the output afterwards.

const TOKEN = /#.*|\\\n|\d*[<>]+&?|&&|\|\||[|;&\n]|(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^\s|;&<>'"\\])+/g;
const QUOTED = /'([^']*)'|"((?:\\.|[^"\\])*)"|\\(.)/g;
const ENDS_PIPELINE = ["&&", "||", ";", "&", "\n"];

/** The commands of one pipeline, each as its words. */
export type Pipeline = string[][];

/** Leaves out the pipelines whose output goes to a file, and all that follows the start of a here-document. */
export function pipelinesOf(command: string): Pipeline[] {
  const tokens = (command.match(TOKEN) ?? []).filter((token) => !token.startsWith("#") && token !== "\\\n");
  const hereDocument = tokens.indexOf("<<");
  return splitAt(hereDocument === -1 ? tokens : tokens.slice(0, hereDocument), ENDS_PIPELINE)
    .filter((pipeline) => !pipeline.some((token) => /^1?>/.test(token)))
    .map((pipeline) => splitAt(pipeline, ["|"]).map(wordsOf));
}

function splitAt(tokens: readonly string[], separators: readonly string[]): string[][] {
  const parts: string[][] = [[]];
  for (const token of tokens) {
    if (separators.includes(token)) parts.push([]);
    else parts.at(-1)?.push(token);
  }
  return parts;
}

function wordsOf(tokens: readonly string[]): string[] {
  const divertsErrors = (token = "") => token.startsWith("2>");
  return tokens
    .filter((token, index) => token !== "<" && !divertsErrors(token) && !divertsErrors(tokens[index - 1]))
    .map((token) => token.replace(QUOTED, (_, single, double, escaped) => single ?? double ?? escaped));
}
