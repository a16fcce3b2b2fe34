import type { FromSchema } from "json-schema-to-ts";
import { GRAMMAR_SCHEMA } from "./grammar-schema.js";
import { MODEL_SCHEMA } from "./model-schema.js";
import { strings } from "./schema-parts.js";
import { SERVER_SCHEMA } from "./server-schema.js";

const limit = (value: number, description: string) =>
  ({ type: "integer", minimum: 1, default: value, description }) as const;

const LIMITS = {
  fileBytes: limit(4 * 1024 * 1024, "The largest file to read."),
  indexFiles: limit(200_000, "The most files to index."),
  indexWaitMs: limit(2_000, "How long a search waits for the index to be built."),
  parseMs: limit(5_000, "Time to parse and query one file."),
  callMs: limit(55_000, "Time for one call."),
  parserWorkers: limit(4, "Parser threads, at most one per core."),
  serverWaitMs: limit(45_000, "How long a call waits for a language server to start."),
  servers: limit(4, "Running language servers. The least recently used is stopped first."),
  serverIdleMs: limit(600_000, "Idle time before a language server is stopped."),
  serverDocuments: limit(100, "Open files per language server."),
  serverRequests: limit(8, "Concurrent requests per language server."),
  gateMs: limit(8_000, "Time for the gates to check an edit."),
  resultBytes: limit(16 * 1024, "The size of one result's text."),
} as const;

export type Limits = Record<keyof typeof LIMITS, number>;

export const DEFAULT_LIMITS = Object.fromEntries(
  Object.entries(LIMITS).map(([name, schema]) => [name, schema.default]),
) as Limits;

const gate = (description: string) => ({ enum: ["block", "warn", "off"], default: "block", description }) as const;

const GATES = {
  syntax: gate("For an edit that introduces a syntax error."),
  edit: gate("For an edit of unread lines, or of a definition whose callers are unread."),
  strict: { type: "boolean", default: false, description: "Also pause for an edit inside a function's body." },
  lifecycle: {
    enum: ["warn", "off"],
    default: "warn",
    description: "For an edit that introduces a lifecycle warning.",
  },
} as const;

/** What a project may set. None of these keys can run a program or give access to more files. */
const PROJECT_KEYS = {
  $schema: { type: "string" },
  ignore: strings("Globs to leave out of searches, in addition to .gitignore."),
  include: strings("Files and folders to search despite .gitignore."),
  deny: {
    type: "array",
    items: { type: "string", pattern: "[^!/]" },
    description: "Globs never to read or write. In user settings, `!glob` allows a secret file.",
  },
  models: { type: "array", items: MODEL_SCHEMA, description: "Library models: schedulers and short-lived values." },
  rules: {
    type: "object",
    additionalProperties: { enum: ["error", "warning", "info", "off"] },
    description: "The severity of lifecycle rules, by id.",
  },
  gates: { type: "object", additionalProperties: false, properties: GATES },
  limits: { type: "object", additionalProperties: false, properties: LIMITS },
} as const;

const USER_KEYS = {
  ...PROJECT_KEYS,
  roots: strings("Absolute paths of more folders to read and search."),
  trust: strings("Absolute paths of projects whose build scripts may run."),
  servers: {
    type: "object",
    additionalProperties: SERVER_SCHEMA,
    description: "Language servers by id: your own, or keys that replace those of a built-in one.",
  },
  grammars: { type: "object", additionalProperties: GRAMMAR_SCHEMA, description: "Your own languages, by name." },
  edit: { type: "boolean", default: false, description: "Serve `edit_symbol` and `refactor` over MCP and in pi." },
  tools: {
    type: ["string", "array"],
    items: { type: "string" },
    description: 'The tools to serve: their names, or "core".',
  },
} as const;

const settingsSchema = <Keys>(title: string, properties: Keys) =>
  ({
    $schema: "http://json-schema.org/draft-07/schema#",
    title,
    type: "object",
    additionalProperties: false,
    properties,
  }) as const;

export const PROJECT_SETTINGS_SCHEMA = settingsSchema("Sightline project settings", PROJECT_KEYS);
export const USER_SETTINGS_SCHEMA = settingsSchema("Sightline user settings", USER_KEYS);

export type ProjectSettings = FromSchema<typeof PROJECT_SETTINGS_SCHEMA, { keepDefaultedPropertiesOptional: true }>;
export type UserSettings = FromSchema<typeof USER_SETTINGS_SCHEMA, { keepDefaultedPropertiesOptional: true }>;
