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

interface ShownFile {
  path: string;
  excerpts: readonly { startLine: number; endLine: number; body: string }[];
}

const RANGES_RECEIPT = /^shown: (?<files>.+) \[(?<hash>[0-9a-z]{6})\]$/;
const FILE_RANGES = /(?<file>.+?):(?<ranges>\d+(?:-\d+)?(?:,\d+(?:-\d+)?)*)(?: \| |$)/g;

/** For an answer with many excerpts: all their ranges, and one hash of their lines. */
export function receiptForRanges(files: readonly ShownFile[]): string {
  const listed = files.map(({ path: file, excerpts }) => {
    const ranges = excerpts.map(({ startLine, endLine }) =>
      startLine === endLine ? startLine : `${startLine}-${endLine}`,
    );
    return `${file}:${ranges.join(",")}`;
  });
  const bodies = files.flatMap(({ excerpts }) => excerpts.map(({ body }) => body));
  return `shown: ${listed.join(" | ")} [${shortHash(bodies.join("\n"))}]`;
}

/** False if the line is no such receipt. Where a file has changed since, none of its ranges counts. */
function redeemRanges(ledger: Ledger, heading: string, folders: readonly string[]): boolean {
  const { files, hash } = RANGES_RECEIPT.exec(heading)?.groups ?? {};
  const passages = [...(files ?? "").matchAll(FILE_RANGES)].flatMap(
    ({ groups: { file: given = "", ranges = "" } = {} }) => {
      const file = fileNamed(given, folders);
      const lines = file ? linesOnDisk(file) : [];
      return ranges.split(",").map((range) => {
        const [line = 1, last = line] = range.split("-").map(Number);
        return { file, line, text: lines.slice(line - 1, last).join("\n") };
      });
    },
  );
  const isCurrent = shortHash(passages.map(({ text }) => text).join("\n")) === hash;
  for (const { file, line, text } of isCurrent ? passages : []) if (file) ledger.see(file, { line, text });
  return files !== undefined;
}

const fileNamed = (given: string, folders: readonly string[]) =>
  folders.flatMap((folder) => placesFrom(folder, given)).find((each) => fs.existsSync(each));

/** Enters the lines that the output of `explore` or of a read delivered. The root is at or above a folder. */
export function redeemReceipt(ledger: Ledger, output: string, folders: readonly string[]): void {
  const lines = (asText(output) ?? output).split("\n");
  if (redeemRanges(ledger, lines[0] ?? "", folders)) return;
  // Several excerpts are set apart by blank lines, which their own lines may hold too.
  for (let at = 0; at < lines.length; ) {
    const gap = lines.indexOf("", at + 1 + redeemExcerpt(ledger, lines.slice(at), folders));
    at = gap === -1 ? lines.length : gap + 1;
  }
}

/** Gives the number of lines that the heading announces. */
function redeemExcerpt(ledger: Ledger, [heading = "", ...rest]: readonly string[], folders: readonly string[]): number {
  const { file: given, first, last = first, hash } = RECEIPT.exec(heading)?.groups ?? {};
  const file = given && fileNamed(given, folders);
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
  const result: Served & { reads?: Served[]; units?: ShownFile[] } = JSON.parse(output);
  if (result.units) return receiptForRanges(result.units);
  return (result.reads ?? [result])
    .flatMap(({ path, shown, body }) => (shown ? `${path}:${shown.startLine}-${shown.endLine} \n${body}` : []))
    .join("\n\n");
}
