import { deserialize } from "node:v8";
import type { Language } from "../languages/language.js";
import type { Languages } from "../languages/languages.js";
import type { Outcome } from "../model/result.js";
import type { Limits } from "../workspace/settings-schema.js";
import type { SourceFile } from "../workspace/source-file.js";
import { FactCache } from "./fact-cache.js";
import { FactStore } from "./fact-store.js";
import type { FileFacts } from "./facts.js";
import type { FileSummary } from "./indexing/summarize.js";
import { Overruns } from "./overruns.js";
import { unpack } from "./packed-facts.js";
import { ParserPool, type Parsers, type Priority } from "./parser-pool.js";
import { ParserProcess } from "./parser-process.js";
import type { JobOutcome } from "./parser-thread.js";

/** From this length on, a file keeps one parser busy for about as long as another takes to start. */
const LONG_CHARACTERS = 20_000;

/** The facts of files, cached by content. */
export class Syntax {
  readonly pool: Parsers;
  private readonly cache = new FactCache();
  private readonly store = new FactStore();
  private readonly overruns: Overruns;
  /** How many files are being parsed. */
  private parsing = 0;

  /** @param isEmbedded The process belongs to another program. */
  constructor(
    readonly languages: Languages,
    limits: Limits,
    isEmbedded = false,
  ) {
    // Bun has no V8, and its executable may be the host itself.
    this.pool = isEmbedded && !process.versions.bun ? new ParserProcess(limits) : new ParserPool(limits);
    this.overruns = new Overruns(limits);
  }

  async factsOf(file: SourceFile): Promise<Outcome<FileFacts>> {
    const language = this.languages.of(file);
    if (!language) return { ok: false, reason: `there is no grammar for ${file.path}` };
    const key = keyOf(language, file);
    const extraction = this.cache.peek(key) ?? this.overruns.unlessKnown([key], () => this.extract(language, file));
    this.cache.keep(key, file, extraction);
    const facts = await extraction;
    if (facts.ok) return facts;
    this.cache.delete(key);
    return { ok: false, reason: `${file.path}: ${facts.reason}` };
  }

  /** What the index stores of a file. */
  summaryOf(file: SourceFile, language: Language): Promise<Outcome<FileSummary>> {
    const key = keyOf(language, file);
    // A summary takes longer than the facts, so it has its own key for timeouts.
    return this.overruns.unlessKnown([`summary:${key}`, key], async (): Promise<JobOutcome<FileSummary>> => {
      const packed = await this.storedOrRun("summarize", language, file.text, "background");
      return packed.ok ? { ok: true, value: deserialize(packed.value) } : packed;
    });
  }

  /** Whether the file's facts have just overrun `limits.parseMs`. */
  hasOverrun(file: SourceFile): boolean {
    const language = this.languages.of(file);
    return language !== undefined && this.overruns.has(keyOf(language, file));
  }

  /** Starts a parser for a language. Errors are ignored here, since the first real file reports them. */
  prepare(language: Language): void {
    void Promise.allSettled([this.pool.run("extract", language, "", "background")]);
  }

  /** Starts parsing a long file, and meanwhile starts a second parser for the files that it imports. */
  prepareBeside(file: SourceFile): void {
    if (file.text.length < LONG_CHARACTERS || this.pool.size === 1) return;
    const language = this.languages.of(file);
    if (!language?.modules || this.cache.peek(keyOf(language, file))) return;
    void Promise.allSettled([this.factsOf(file)]);
    if (this.parsing > 0) this.prepare(language);
  }

  dispose(): Promise<void> {
    return this.pool.dispose();
  }

  private async extract(language: Language, { text }: SourceFile): Promise<JobOutcome<FileFacts>> {
    const packed = await this.storedOrRun("extract", language, text, "foreground");
    return packed.ok ? { ok: true, value: unpack(packed.value) } : packed;
  }

  private async storedOrRun(job: "extract" | "summarize", language: Language, text: string, priority: Priority) {
    const slot = this.store.slotOf(job, language, text);
    const stored = this.store.read(slot);
    if (stored) return { ok: true, value: stored } as const;
    this.parsing++;
    const outcome = await this.pool.run(job, language, text, priority).finally(() => this.parsing--);
    if (outcome.ok) this.store.write(slot, outcome.value);
    return outcome;
  }
}

const keyOf = (language: Language, file: SourceFile) => `${language.name}:${file.hash}`;
