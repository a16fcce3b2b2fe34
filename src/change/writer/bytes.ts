// A plan's text has no BOM and uses LF. This restores each file's own encoding, BOM and line endings.
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { hunksBetween } from "../../guard/change.js";
import { decodeText, SourceFile } from "../../workspace/source-file.js";
import { refusal } from "../plan.js";

const NON_ASCII = /[\x80-\uffff]+/g;
const LINE_END = /(?:\r?\n|\r)$/;

/** A file as a string of raw code units, which preserves every byte even if it does not decode. */
interface Saved {
  bom: string;
  units: string;
  unitsOf(text: string): string;
  bytesOf(units: string): Buffer;
}

function savedForm(bytes: Buffer): Saved {
  const encoding = getBOMEncoding(bytes);
  const isWide = encoding === "utf-16le" || encoding === "utf-16be";
  const inOrder = (wide: Buffer) =>
    encoding === "utf-16be" ? Buffer.from(wide.subarray(0, wide.length & ~1)).swap16() : wide;
  const all = isWide ? inOrder(bytes).toString("utf16le") : bytes.toString("latin1");
  const bom = all.slice(0, isWide ? 1 : encoding ? 3 : 0);
  return {
    bom,
    units: all.slice(bom.length),
    unitsOf: (text) => (isWide ? text : Buffer.from(text).toString("latin1")),
    bytesOf: (units) => (isWide ? inOrder(Buffer.from(units, "utf16le")) : Buffer.from(units, "latin1")),
  };
}

const lineEndOf = ({ units }: Saved) => /\r?\n/.exec(units)?.[0] ?? (units.includes("\r") ? "\r" : "\n");

export function bytesOfNewFile(text: string, like: Buffer = Buffer.alloc(0)): Buffer {
  const saved = savedForm(like);
  return saved.bytesOf(saved.bom + saved.unitsOf(text.replaceAll("\n", lineEndOf(saved))));
}

/** Unchanged lines keep their bytes. A changed line keeps the line ending of the one that it replaces. */
export function bytesOfEdit(old: Buffer, before: SourceFile, after: SourceFile): Buffer {
  const saved = savedForm(old);
  const rows = saved.units.split(saved.units.includes("\n") ? /(?<=\n)/ : /(?<=\r)/);
  const endOf = (line: number) => LINE_END.exec(rows[line - 1] ?? "")?.[0];
  const contentOf = (line: number) => (rows[line - 1] ?? "").replace(LINE_END, "");
  const isLegacy = !saved.bom && saved.unitsOf(decodeText(old)) !== saved.units;
  const newLines = after.text.split("\n");
  const written: string[] = [];
  const write = (content: string, line: number) => {
    const isLast = written.length === newLines.length - 1;
    written.push(content + (isLast ? "" : (endOf(line) ?? endOf(line - 1) ?? lineEndOf(saved))));
  };
  let line = 1;
  for (const { removed, added } of hunksBetween(before.text, after.text)) {
    for (; line < removed.first; line++) write(contentOf(line), line);
    const gone = rows.slice(removed.first - 1, removed.last).join("");
    const encode = isLegacy ? legacyEncoder(after.path, gone) : saved.unitsOf;
    newLines.slice(added.first - 1, added.last).forEach((text, index) => {
      write(encode(text), Math.min(removed.first + index, Math.max(removed.last, 1)));
    });
    line = removed.last + 1;
  }
  for (; written.length < newLines.length; line++) write(contentOf(line), line);

  const bytes = saved.bytesOf(saved.bom + written.join(""));
  if (new SourceFile(after.path, after.absolute, decodeText(bytes)).text === after.text) return bytes;
  throw refusal(`The new text of ${after.path} cannot be saved in that file's encoding`, "Save it as UTF-8 first.");
}

/** For an unknown encoding: allows new ASCII, and restores the original bytes of other characters on changed lines. */
function legacyEncoder(path: string, removed: string): (text: string) => string {
  const runs: string[] = removed.match(NON_ASCII) ?? [];
  return (text) =>
    text.replace(NON_ASCII, (run) => {
      const at = runs.findIndex((each) => Buffer.from(each, "latin1").toString() === run);
      if (at !== -1) return runs.splice(at, 1).join("");
      throw refusal(`${path} is not in UTF-8, so "${run}" cannot be added to it`, "Save it as UTF-8 first.");
    });
}
