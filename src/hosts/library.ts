// The package's entry point. All that is exported here is public for good; see docs/library.md.
import type { ChangeResult } from "../change/apply.js";
import type { CallOptions } from "../engine/call.js";
import type { Entry, Hit } from "../model/entry.js";
import { SightlineError } from "../model/errors.js";
import type { Finding, Retention } from "../model/finding.js";
import type { Result } from "../model/result.js";
import { readCatalogue, type ToolListing } from "../tools/catalogue.js";
import { realRoot } from "../workspace/root.js";
import { Engines } from "./engines.js";

export type { Progress } from "../engine/call.js";
export type { Confidence, Entry, Hit, Provenance, ReadArguments, Role, Source } from "../model/entry.js";
export { type ErrorCode, SightlineError } from "../model/errors.js";

import type { ExploreResult } from "../tools/explore/result.js";

export type { Finding, Hop, HopState, Retention, Severity } from "../model/finding.js";
export type { Result, Status } from "../model/result.js";
export type { ExploreResult, ToolListing };

export type HitsResult = Result & { hits: Hit[]; total: number };
export type ReadResult = Result & ((Entry & { body: string }) | { candidates: Entry[] });
/** What `read_symbol` gives for `symbols`. */
export type ReadsResult = Result & { reads: (ReadResult | (Result & { symbol: string; error: string }))[] };

/** The results whose shape follows from the tool's name alone. */
export interface ResultsByTool {
  explore: ExploreResult;
  read_symbol: ReadResult;
  read_enclosing: ReadResult;
  text_search: HitsResult;
  symbol_search: Result & { entries: Entry[]; total: number };
  edit_symbol: ChangeResult;
  refactor: ChangeResult;
  diagnostics: Result & { findings: Finding[]; total: number };
}

/** What `module_report` gives for a file. */
export interface FileReport extends Result {
  symbols: Entry[];
  callbacks: Entry[];
  risks: Finding[];
  retention: Retention[];
  recommendedReads: string[];
  recommendedCallbacks: string[];
}

export type ResultOf<Name extends string> = Name extends keyof ResultsByTool
  ? ResultsByTool[Name]
  : Result & Record<string, unknown>;

export interface Answer<R extends Result = Result> {
  /** The same as `--format json` prints. */
  result: R;
  /** The compact text that a model gets. */
  text(): string;
}

type Options = Pick<CallOptions, "signal" | "onProgress">;

/** The tools that only read, and with `edit` those that write too. */
export function listTools({ edit = false }: { edit?: boolean } = {}): ToolListing[] {
  return readCatalogue().filter(({ writes }) => edit || !writes);
}

/** The engine of one workspace. It starts nothing until a call needs it. */
export class Sightline {
  readonly #engines = new Engines();
  readonly #roots: string[];

  /** @param options.roots The folders that may be read. Relative paths in calls start from the first. */
  constructor(options: { roots: readonly string[] }) {
    if (!options?.roots?.length) throw new SightlineError("no-root", "No root is given", "Pass { roots: [folder] }.");
    this.#roots = options.roots.map(realRoot);
  }

  /** A bad call rejects with a `SightlineError`, and a cancelled one with the signal's reason. */
  call(
    tool: "read_symbol",
    args: { symbols: readonly string[]; [option: string]: unknown },
    options?: Options,
  ): Promise<Answer<ReadsResult>>;
  call<Name extends string>(tool: Name, args?: object, options?: Options): Promise<Answer<ResultOf<Name>>>;
  async call(tool: string, args: object = {}, { signal, onProgress }: Options = {}): Promise<Answer> {
    return this.#engines.call(this.#roots, tool, args, { signal, onProgress });
  }

  /** Cancels the calls that are under way, and ends every thread and process. */
  dispose(): Promise<void> {
    return this.#engines.dispose();
  }
}
