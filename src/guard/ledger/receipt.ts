// The first line of an excerpt, its receipt, says which lines follow. An MCP server does not know which conversation is
// calling, so the host's hook records the read from that line.
import { fs, path } from "../../workspace/builtins.js";
import { linesOnDisk } from "./files.js";
import { type Ledger, shortHash } from "./ledger.js";

/**
 * A host may show hooks only the start of a result. Past this length the receipt includes a hash, so that the hook can
 * check the lines on disk instead.
 */
const MAX_UNHASHED_CHARACTERS = 1500;
const RECEIPT = /^(?<file>.+?):(?<first>\d+)(?:-(?<last>\d+))? .*?(?: \[(?<hash>[0-9a-z]{6})\])?$/;

/** `heading` is `path:lines title`. */
export function receiptFor(heading: string, lines: readonly string[]): string {
  const body = lines.join("\n");
  return heading.length + body.length > MAX_UNHASHED_CHARACTERS ? `${heading} [${shortHash(body)}]` : heading;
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

/** Records a receipt from `receiptForRanges`, unless a file has changed since. False if the line is not one. */
function recordRanges(ledger: Ledger, heading: string, folders: readonly string[]): boolean {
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

/** Records the lines shown by `explore` or a read tool. Paths are resolved from `folders` and their parents. */
export function recordReceipt(ledger: Ledger, output: string, folders: readonly string[]): void {
  const lines = (asText(output) ?? output).split("\n");
  if (recordRanges(ledger, lines[0] ?? "", folders)) return;
  // Excerpts are separated by blank lines but may contain some too, so skip each by its line count.
  for (let at = 0; at < lines.length; ) {
    const gap = lines.indexOf("", at + 1 + recordExcerpt(ledger, lines.slice(at), folders));
    at = gap === -1 ? lines.length : gap + 1;
  }
}

/** Records one excerpt, and returns the number of lines that its heading announces. */
function recordExcerpt(ledger: Ledger, [heading = "", ...rest]: readonly string[], folders: readonly string[]): number {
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

/** Converts a JSON result to the text form, so that one parser serves both. */
function asText(output: string): string | undefined {
  if (!/^\{\s*"/.test(output) || !output.trimEnd().endsWith("}")) return undefined;
  const result: Served & { reads?: Served[]; units?: ShownFile[] } = JSON.parse(output);
  if (result.units) return receiptForRanges(result.units);
  return (result.reads ?? [result])
    .flatMap(({ path, shown, body }) => (shown ? `${path}:${shown.startLine}-${shown.endLine} \n${body}` : []))
    .join("\n\n");
}
