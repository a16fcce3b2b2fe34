import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import { bytesOfEdit, bytesOfNewFile } from "../../change/writer/bytes.js";
import { messageOf, SightlineError, systemCodeOf } from "../../model/errors.js";
import { decodeText, SourceFile } from "../../workspace/source-file.js";
import { type ConfigFormat, isTable, type KeyPath, valueAt, withValue } from "./format.js";
import { JSONC } from "./jsonc.js";
import { TOML } from "./toml.js";

/** Sets a value, or removes it if there is none. */
export interface ConfigEdit {
  keys: KeyPath;
  value?: unknown;
}

/** A user's JSON or TOML file. Edits keep its other bytes, its permissions and any link to it. */
export class ConfigFile {
  readonly value: unknown;
  private readonly format: ConfigFormat;
  private readonly bytes?: Buffer;
  private readonly source: SourceFile;

  /** Throws for a file that cannot be read or does not parse. One that is missing is empty. */
  constructor(readonly path: string) {
    this.format = path.endsWith(".toml") ? TOML : JSONC;
    try {
      this.bytes = bytesOf(path);
      this.source = new SourceFile(path, path, this.bytes ? decodeText(this.bytes) : "");
      this.value = this.format.parse(this.source.text);
    } catch (error) {
      throw this.refusal(systemCodeOf(error) ? `it cannot be read (${systemCodeOf(error)})` : messageOf(error));
    }
    if (!isTable(this.value)) throw this.refusal("it does not hold an object");
  }

  get exists(): boolean {
    return this.bytes !== undefined;
  }

  table(keys: KeyPath): Record<string, unknown> | undefined {
    if (keys.length > 1) this.table(keys.slice(0, -1));
    const value = valueAt(this.value, keys) ?? undefined;
    if (value === undefined || isTable(value)) return value;
    throw this.refusal(`${keys.join(".")} is not an object`);
  }

  list(keys: KeyPath): unknown[] {
    const value = valueAt(this.value, keys) ?? [];
    if (Array.isArray(value)) return value;
    throw this.refusal(`${keys.join(".")} is not a list`);
  }

  /** The text after some edits. It is parsed again, to catch an edit that went wrong on an unusual layout. */
  edited(edits: readonly ConfigEdit[]): string {
    let { text } = this.source;
    let expected = this.value;
    for (const { keys, value } of edits) {
      text = value === undefined ? this.format.remove(text, keys) : this.format.set(text, keys, value);
      expected = withValue(expected, keys, value);
    }
    if (!this.holds(text, expected)) throw this.refusal("it is laid out in a way that cannot be edited safely");
    return text;
  }

  write(text: string): void {
    const after = new SourceFile(this.path, this.path, text);
    const bytes = this.bytes ? bytesOfEdit(this.bytes, this.source, after) : bytesOfNewFile(text);
    this.change(() => replaceFile(linkTarget(this.path), bytes));
  }

  delete(): void {
    this.change(() => fs.rmSync(linkTarget(this.path)));
  }

  private change(work: () => void): void {
    try {
      // A running host may have rewritten the file while the user was confirming.
      if (!isDeepStrictEqual(bytesOf(this.path), this.bytes)) throw this.refusal("it changed meanwhile", "Try again.");
      work();
    } catch (error) {
      const code = systemCodeOf(error);
      if (!code || error instanceof SightlineError) throw error;
      throw this.refusal(`it cannot be written (${code})`, "Check its permissions.");
    }
  }

  private holds(text: string, expected: unknown): boolean {
    try {
      return isDeepStrictEqual(leavesOf(this.format.parse(text)), leavesOf(expected));
    } catch {
      return false;
    }
  }

  private refusal(cause: string, fix = "Correct that file."): SightlineError {
    return new SightlineError("bad-settings", `${this.path} is left as it is: ${cause}`, fix);
  }
}

/** A value without its empty tables, since in TOML a table may exist only through its members. */
function leavesOf(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(leavesOf);
  if (!isTable(value) || value instanceof Date) return value;
  const entries = Object.entries(value).map(([key, inner]) => [key, leavesOf(inner)]);
  return Object.fromEntries(entries.filter(([, inner]) => !isDeepStrictEqual(inner, {})));
}

const bytesOf = (file: string) => (fs.statSync(file, { throwIfNoEntry: false }) ? fs.readFileSync(file) : undefined);

/** Unlike a real path, this follows a link to a file that is not there yet. */
function linkTarget(file: string): string {
  if (!fs.lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink()) return file;
  return linkTarget(path.resolve(fs.realpathSync.native(path.dirname(file)), fs.readlinkSync(file)));
}

/** Writes by renaming, so that a reader or a full disk never finds half a file. */
function replaceFile(file: string, bytes: Buffer): void {
  const old = fs.statSync(file, { throwIfNoEntry: false });
  if (old) fs.accessSync(file, fs.constants.W_OK);
  // A rename would break its hard links.
  if (old && old.nlink > 1) {
    fs.writeFileSync(file, bytes);
    return;
  }
  fs.mkdirSync(path.dirname(file), { recursive: true });
  const draft = `${file}.${randomUUID()}.tmp`;
  try {
    fs.writeFileSync(draft, bytes, { mode: 0o600, flag: "wx" });
    if (old) fs.chmodSync(draft, old.mode);
    if (old && process.getuid?.() === 0) fs.chownSync(draft, old.uid, old.gid);
    fs.renameSync(draft, file);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}
