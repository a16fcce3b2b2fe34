import { LRUCache } from "lru-cache";
import type { Languages } from "../languages/languages.js";
import type { Outcome } from "../model/result.js";
import type { Limits } from "../workspace/settings-schema.js";
import type { SourceFile } from "../workspace/source-file.js";
import type { FileFacts } from "./facts.js";
import { ParserPool } from "./parser-pool.js";

const CACHED_CHARACTERS = 8_000_000;

/** The facts of files, cached by content. */
export class Syntax {
  readonly pool: ParserPool;
  private readonly cache = new LRUCache<string, Promise<Outcome<FileFacts>>>({ maxSize: CACHED_CHARACTERS });

  constructor(
    readonly languages: Languages,
    limits: Limits,
  ) {
    this.pool = new ParserPool(limits);
  }

  async factsOf(file: SourceFile): Promise<Outcome<FileFacts>> {
    const language = this.languages.of(file);
    if (!language) return { ok: false, reason: `there is no grammar for ${file.path}` };
    const key = `${language.name}:${file.hash}`;
    const extraction = this.cache.get(key) ?? this.pool.run("extract", language, file.text);
    this.cache.set(key, extraction, { size: file.text.length + 1 });
    const facts = await extraction;
    if (facts.ok) return facts;
    // An overrun may come from a busy machine, so the next call tries again.
    this.cache.delete(key);
    return { ok: false, reason: `${file.path}: ${facts.reason}` };
  }

  dispose(): Promise<void> {
    return this.pool.dispose();
  }
}
