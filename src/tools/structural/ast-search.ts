import type { Call } from "../../engine/call.js";
import type { Language } from "../../languages/language.js";
import { groupBy, itemAt } from "../../model/collections.js";
import type { Hit } from "../../model/entry.js";
import { SightlineError } from "../../model/errors.js";
import { type Result, resultWith } from "../../model/result.js";
import { FirstMatches } from "../../search/first-matches.js";
import { listFiles } from "../../search/ripgrep.js";
import type { SourceFile } from "../../workspace/source-file.js";
import { languageNamed, namedFiles } from "../common/arguments.js";
import { DEFAULT_LIMIT } from "../common/paging.js";
import { LIMIT, OFFSET, PATHS, TEXT } from "../common/parameters.js";
import type { ArgumentsOf, Tool } from "../tool.js";
import { matchPage, namedValues } from "./match-page.js";
import { fewGaps, OUT_OF_TIME } from "./selection.js";

/** The text per job. A job compiles the query once for all of its files, but must finish within `limits.parseMs`. */
const JOB_CHARACTERS = 300_000;

const parameters = {
  type: "object",
  properties: { query: TEXT, paths: PATHS, language: TEXT, limit: LIMIT, offset: OFFSET },
  required: ["query", "paths"],
  additionalProperties: false,
} as const;

interface Captured {
  endLine: number;
  /** The text of each capture, by its name. */
  captures: Record<string, string>;
}

export interface AstSearchResult extends Result {
  /** One for each match, at its first capture. */
  hits: (Hit & Captured)[];
  total: number;
}

export const astSearch: Tool<ArgumentsOf<typeof parameters>, AstSearchResult> = {
  name: "ast_search",
  description: "Run a tree-sitter query: (call_expression function: (_) @f)",
  parameters,
  empty: { hits: [], total: 0 },
  async run({ query, paths, language, limit = DEFAULT_LIMIT, offset = 0 }, call) {
    const { languages, workspace } = call.engine;
    const asked = language === undefined ? undefined : languageNamed(call, language);
    const named = new Map(
      namedFiles(call, paths).map((path) => [path, asked ?? languages.of(call.snapshot.read(path))]),
    );
    const languageOf = (path: string) => named.get(path) ?? languages.forPath(path);
    const accept = (path: string) => (asked ? languageOf(path) === asked : languageOf(path) !== undefined);
    const { files, gaps, remarks } = await listFiles(workspace, { paths, accept, signal: call.signal });
    if (files.length + gaps.length === 0)
      remarks.push(`the paths hold no ${asked ? `${asked.name} file` : "file with a grammar"}`);

    const run = new QueryRun(call, query, offset + limit);
    const groups = [...groupBy(files, languageOf)].sort(([, a], [, b]) => b.length - a.length);
    if (asked && groups.length === 0) groups.push([asked, []]);
    for (const [grammar, own] of groups) if (grammar) await run.over(grammar, own);
    const [problem] = run.problems.values();
    if (problem && run.problems.size === groups.length) {
      const types = call.toolName("get_node_types");
      const fix = types ? `${types} lists the node types and fields.` : "Correct it.";
      throw new SightlineError("bad-argument", `The query is wrong: ${problem}`, fix);
    }
    if (problem) remarks.push(`not searched: ${[...run.problems.keys()].join(", ")}; ${problem}`);

    const page = await matchPage(call, run.found, offset, ({ captures }) => namedValues("@", captures));
    const result = resultWith(fewGaps([...gaps, ...run.gaps, ...page.gaps]), remarks);
    return { result: { ...result, hits: page.hits, total: page.total }, render: page.render };
  },
};

class QueryRun {
  readonly found: FirstMatches<Captured & { path: string; line: number; column: number }>;
  readonly gaps: string[] = [];
  /** Why the query does not fit a language. */
  readonly problems = new Map<string, string>();

  constructor(
    private readonly call: Call,
    private readonly query: string,
    size: number,
  ) {
    this.found = new FirstMatches(size);
  }

  async over(language: Language, paths: readonly string[]): Promise<void> {
    // With no file, a job only checks the query.
    await this.job(language, []);
    if (this.problems.has(language.name)) return;
    const batches = this.batchesOf(paths);
    const work = async () => {
      for (const batch of batches) await this.job(language, batch);
    };
    await Promise.all(Array.from({ length: this.call.engine.syntax.pool.size }, work));
  }

  private *batchesOf(paths: readonly string[]): Generator<SourceFile[]> {
    let batch: SourceFile[] = [];
    let characters = 0;
    for (const path of paths) {
      if (this.call.signal.aborted) return void this.gaps.push(OUT_OF_TIME);
      const file = this.call.snapshot.tryRead(path);
      if (!file.ok) {
        this.gaps.push(`skipped: ${file.reason}`);
        continue;
      }
      // A large file gets its own job. In a batch it could time out twice: there, and again on the retry.
      if (file.value.text.length >= JOB_CHARACTERS) {
        yield [file.value];
        continue;
      }
      batch.push(file.value);
      characters += file.value.text.length;
      if (characters < JOB_CHARACTERS) continue;
      yield batch;
      [batch, characters] = [[], 0];
    }
    if (batch.length > 0) yield batch;
  }

  private async job(language: Language, files: readonly SourceFile[]): Promise<void> {
    const input = { query: this.query, texts: files.map(({ text }) => text), limit: this.found.size };
    const outcome = await this.call.engine.syntax.pool.run("runQuery", language, input);
    if (!outcome.ok) return this.retrySingly(language, files, outcome.reason);
    if ("problem" in outcome.value) return void this.problems.set(language.name, outcome.value.problem);
    outcome.value.found.forEach(({ total, matches }, index) => {
      const { path, lines } = itemAt(files, index);
      this.found.add(path, total, () =>
        matches.map(({ start, end, captures }) => {
          return { path, ...lines.positionAt(start), endLine: lines.lineAt(Math.max(start, end - 1)), captures };
        }),
      );
    });
  }

  /** Retries a failed batch file by file, so that one bad file does not lose the others' matches. */
  private async retrySingly(language: Language, files: readonly SourceFile[], failure: string): Promise<void> {
    if (files.length <= 1) return void this.gaps.push(`${files[0]?.path ?? language.name}: ${failure}`);
    for (const file of files) if (!this.call.signal.aborted) await this.job(language, [file]);
    if (this.call.signal.aborted) this.gaps.push(OUT_OF_TIME);
  }
}
