// A server reads whatever a file imports, and its descriptions repeat the values that it finds there.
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
/** Messages put single quotes around names, so those count only where a value can stand. */
const LITERAL = /"(?:\\.|[^"\\\n])+"?|`[^`\n]*\$\{[^`\n]*`|(?<=[[=,] ?b?)'[^'\n]+'|(?<![\w.])\d[\d_.]{2,}/g;
const MOST_FILES = 60;

/** Where the imports of a file's text lead. */
const known = new WeakMap<SourceFile, Promise<string[]>>();

/** Keeps one call's answers from repeating what lies in files that it may not read. */
export class Disclosure {
  constructor(
    private readonly server: ServerDescription,
    private readonly snapshot: Snapshot,
    private readonly definition: (file: SourceFile, position: Position) => Promise<string[]>,
  ) {}

  /** The refusal to read a file that lies outside the workspace or is denied, and is in no library. */
  refusalOf(absolute: string): SightlineError | undefined {
    if (!path.isAbsolute(absolute)) return undefined;
    try {
      this.snapshot.read(absolute);
      return undefined;
    } catch (error) {
      if (!(error instanceof SightlineError)) throw error;
      const isClosed =
        error.code === "denied" || (error.code === "outside-root" && !libraryPlace(this.server, absolute));
      return isClosed ? error : undefined;
    }
  }

  /** The first such refusal among what a file imports, directly or through the files nearest to it. */
  async refusalBehind(start: SourceFile): Promise<SightlineError | undefined> {
    const files = new Set([start]);
    for (const file of files) {
      for (const absolute of await this.importsOf(file)) {
        const refusal = this.refusalOf(absolute);
        if (refusal) return refusal;
        const isOwn = files.size < MOST_FILES && !libraryPlace(this.server, absolute);
        const read = isOwn ? this.snapshot.tryRead(absolute) : undefined;
        if (read?.ok) files.add(read.value);
      }
    }
    return undefined;
  }

  /** A server's text about a file. If the file imports a closed one, the values that it does not hold itself become `…`. */
  async masked(file: SourceFile, text: string): Promise<string> {
    const isOwn = (literal: string) => file.text.includes(literal.replace(/^["'`]|["'`]$/g, ""));
    const masked = text.replace(LITERAL, (literal) => (isOwn(literal) ? literal : "…"));
    return masked !== text && (await this.refusalBehind(file)) ? masked : text;
  }

  private importsOf(file: SourceFile): Promise<string[]> {
    const found = known.get(file) ?? this.askForImports(file);
    known.set(file, found);
    return found;
  }

  /** The server knows best where an import leads. It is asked at each module's name. */
  private async askForImports(file: SourceFile): Promise<string[]> {
    const offsets = [...file.text.matchAll(IMPORT_LINE)].flatMap(({ 0: line, index }) => {
      const quoted = [...line.matchAll(QUOTED)];
      const names = quoted.length > 0 ? quoted : [...line.slice(0, 500).matchAll(LAST_WORD)];
      return names.map((name) => index + name.index + Math.max(0, name[0].length - 2));
    });
    const leads = await Promise.all(offsets.map((offset) => this.definition(file, file.lines.positionAt(offset))));
    return [...new Set(leads.flat())];
  }
}
