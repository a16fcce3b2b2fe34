import { serialize } from "node:v8";
import type { Language } from "../languages/language.js";
import { extract, parseErrors } from "./extract.js";
import type { Grammar } from "./grammar.js";
import { summaryOf } from "./indexing/summarize.js";
import { nodeTypes } from "./node-types.js";
import { pack } from "./packed-facts.js";
import { tokenize } from "./tokens.js";
import { runQuery } from "./user-query.js";

/** What a parser worker can do. Inputs and outputs are plain data. */
export const JOBS = {
  extract: (grammar: Grammar, text: string) => pack(extract(grammar, text).facts),
  nodeTypes,
  parseErrors,
  runQuery,
  summarize: (grammar: Grammar, text: string): Uint8Array => serialize(summaryOf(extract(grammar, text), grammar)),
  tokenize,
} satisfies Record<string, (grammar: Grammar, input: never) => unknown>;

export type JobName = keyof typeof JOBS;
export type JobInput<Name extends JobName> = Parameters<(typeof JOBS)[Name]>[1];
export type JobOutput<Name extends JobName> = ReturnType<(typeof JOBS)[Name]>;

export interface CompiledLanguage {
  language: Language;
  wasm: WebAssembly.Module;
}

export interface JobRequest {
  job: JobName;
  input: unknown;
  language: string;
  /** The grammars that the worker must load first, embedded languages before their host. */
  load: CompiledLanguage[];
}

/** Loading a language does not count against a job's time. */
export type JobMessage = { loaded: true } | { output: unknown };
