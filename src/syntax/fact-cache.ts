import { LRUCache } from "lru-cache";
import type { Outcome } from "../model/result.js";
import type { SourceFile } from "../workspace/source-file.js";
import type { FileFacts } from "./facts.js";

const CACHED_CHARACTERS = 8_000_000;
/** The minimum size of an entry, since even an empty file's facts take memory. */
const LEAST_CHARACTERS = 200;
const MOST_FILES = CACHED_CHARACTERS / LEAST_CHARACTERS;
/** The text on disk, and the edits of it that a gate is judging. */
const VERSIONS_PER_FILE = 3;

type Extraction = Promise<Outcome<FileFacts>>;

/** Caches facts by content. A file's older versions are evicted first, or a long session would fill the cache. */
export class FactCache {
  private readonly byContent = new LRUCache<string, Extraction>({ maxSize: CACHED_CHARACTERS });
  /** The keys of each file's versions, the last used first. */
  private readonly versions = new LRUCache<string, string[]>({ maxSize: MOST_FILES });

  peek(key: string): Extraction | undefined {
    return this.byContent.peek(key);
  }

  keep(key: string, { absolute, text }: SourceFile, extraction: Extraction): void {
    const keys = [key, ...(this.versions.get(absolute) ?? []).filter((other) => other !== key)];
    for (const old of keys.splice(VERSIONS_PER_FILE)) this.byContent.delete(old);
    this.versions.set(absolute, keys, { size: 1 });
    this.byContent.set(key, extraction, { size: Math.max(text.length, LEAST_CHARACTERS) });
  }

  delete(key: string): void {
    this.byContent.delete(key);
  }
}
