// A server reads whatever a file imports, so its hovers and messages can leak values from forbidden files.
import path from "node:path";
import { SightlineError } from "../model/errors.js";
import type { Position } from "../model/lines.js";
import type { Snapshot } from "../workspace/snapshot.js";
import type { SourceFile } from "../workspace/source-file.js";
import type { ServerDescription } from "./catalog.js";
import { libraryPlace } from "./libraries.js";

const IMPORT_LINE =
  /^.*(?:\b(?:import|from|require|include)(?:_once)?\b|<reference|^\s*(?:pub )?(?:use|mod|source|\.) ).*$/gm;
const QUOTED = /(["'`])(?:\\.|(?!\1)[^\\\n])+\1/g;
const LAST_WORD = /[\p{L}\p{N}_./]+(?=[^\p{L}\p{N}_]*$)/gu;
/** Messages put single quotes around names, so single quotes count as a literal only where a value is expected. */
const LITERAL = /"(?:\\.|[^"\\\n])+"?|`[^`\n]*\$\{[^`\n]*`|(?<=[[=,] ?b?)'[^'\n]+'|(?<![\w.])\d[\d_.]{2,}/g;
const MAX_FILES = 60;

/** The files that each source file imports, as the server resolves them. */
const importCache = new WeakMap<SourceFile, Promise<string[]>>();

/** Keeps the contents of files that may not be read out of one call's answers. */
export class Disclosure {
  constructor(
    private readonly server: ServerDescription,
    private readonly snapshot: Snapshot,
    private readonly definition: (file: SourceFile, position: Position) => Promise<string[]>,
  ) {}

  /** The access error for a file that is denied, or is outside both the workspace and the server's libraries. */
  accessErrorOf(absolute: string): SightlineError | undefined {
    if (!path.isAbsolute(absolute)) return undefined;
    try {
      this.snapshot.read(absolute);
      return undefined;
    } catch (error) {
      if (!(error instanceof SightlineError)) throw error;
      const isForbidden =
        error.code === "denied" || (error.code === "outside-root" && !libraryPlace(this.server, absolute));
      return isForbidden ? error : undefined;
    }
  }

  /** The first access error among a file's imports, followed transitively through up to `MAX_FILES` files. */
  async accessErrorInImports(start: SourceFile): Promise<SightlineError | undefined> {
    const files = new Set([start]);
    for (const file of files) {
      for (const absolute of await this.importsOf(file)) {
        const refusal = this.accessErrorOf(absolute);
        if (refusal) return refusal;
        const isOwn = files.size < MAX_FILES && !libraryPlace(this.server, absolute);
        const read = isOwn ? this.snapshot.tryRead(absolute) : undefined;
        if (read?.ok) files.add(read.value);
      }
    }
    return undefined;
  }

  /** If `file` imports a forbidden file, replaces the literals in `text` that `file` does not contain with `…`. */
  async masked(file: SourceFile, text: string): Promise<string> {
    const isOwn = (literal: string) => file.text.includes(literal.replace(/^["'`]|["'`]$/g, ""));
    const masked = text.replace(LITERAL, (literal) => (isOwn(literal) ? literal : "…"));
    return masked !== text && (await this.accessErrorInImports(file)) ? masked : text;
  }

  private importsOf(file: SourceFile): Promise<string[]> {
    const found = importCache.get(file) ?? this.askForImports(file);
    importCache.set(file, found);
    return found;
  }

  /** Resolves imports by asking the server for the definition of each module name. */
  private async askForImports(file: SourceFile): Promise<string[]> {
    const offsets = [...file.text.matchAll(IMPORT_LINE)].flatMap(({ 0: line, index }) => {
      const quoted = [...line.matchAll(QUOTED)];
      const names = quoted.length > 0 ? quoted : [...line.slice(0, 500).matchAll(LAST_WORD)];
      return names.map((name) => index + name.index + Math.max(0, name[0].length - 2));
    });
    const definitions = await Promise.all(
      offsets.map((offset) => this.definition(file, file.lines.positionAt(offset))),
    );
    return [...new Set(definitions.flat())];
  }
}
