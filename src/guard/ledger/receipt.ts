// The first line of an excerpt says which lines follow. An MCP server cannot know whose ledger to write,
// so the host's hook does that from this line.
import { fs, path } from "../../workspace/builtins.js";
import { linesOnDisk } from "./files.js";
import { type Ledger, shortHash } from "./ledger.js";

/** A host may show its hooks just the start of a result. Past this length, a hash vouches for the rest. */
const SELF_EVIDENT_CHARACTERS = 1500;
const RECEIPT = /^(?<file>.+?):(?<first>\d+)(?:-(?<last>\d+))? .*?(?: \[(?<hash>[0-9a-z]{6})\])?$/;

/** `heading` is `path:lines title`. */
export function receiptFor(heading: string, lines: readonly string[]): string {
  const body = lines.join("\n");
  return heading.length + body.length > SELF_EVIDENT_CHARACTERS ? `${heading} [${shortHash(body)}]` : heading;
}

/** Enters the lines that the output of `read_symbol` or `read_enclosing` delivered. The root is at or above a folder. */
export function redeemReceipt(ledger: Ledger, output: string, folders: readonly string[]): void {
  const lines = (asText(output) ?? output).split("\n");
  // Several excerpts are set apart by blank lines, which their own lines may hold too.
  for (let at = 0; at < lines.length; ) {
    const gap = lines.indexOf("", at + 1 + redeemExcerpt(ledger, lines.slice(at), folders));
    at = gap === -1 ? lines.length : gap + 1;
  }
}

/** Gives the number of lines that the heading announces. */
function redeemExcerpt(ledger: Ledger, [heading = "", ...rest]: readonly string[], folders: readonly string[]): number {
  const { file: given, first, last = first, hash } = RECEIPT.exec(heading)?.groups ?? {};
  const file = given && folders.flatMap((folder) => placesFrom(folder, given)).find((each) => fs.existsSync(each));
  const [line, count] = [Number(first), Math.max(0, Number(last) - Number(first) + 1)];
  if (!file) return given ? count : 0;
  const stored = hash && linesOnDisk(file).slice(line - 1, Number(last));
  const lines = stored && shortHash(stored.join("\n")) === hash ? stored : rest.slice(0, count);
  ledger.see(file, { line, text: lines.join("\n") });
  return count;
}

function placesFrom(folder: string, given: string): string[] {
  const above = path.dirname(folder);
  return [path.resolve(folder, given), ...(above === folder ? [] : placesFrom(above, given))];
}

interface Served {
  path?: string;
  shown?: { startLine: number; endLine: number };
  body?: string;
}

/** An excerpt that was served as JSON, in the form of one served as text. */
function asText(output: string): string | undefined {
  if (!/^\{\s*"/.test(output) || !output.trimEnd().endsWith("}")) return undefined;
  const result: Served & { reads?: Served[] } = JSON.parse(output);
  return (result.reads ?? [result])
    .flatMap(({ path, shown, body }) => (shown ? `${path}:${shown.startLine}-${shown.endLine} \n${body}` : []))
    .join("\n\n");
}
