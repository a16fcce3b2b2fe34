import type { Call } from "../../engine/call.js";
import type { ServerSession } from "../../lsp/session.js";
import { OPERATIONS } from "../../lsp/types.js";
import { SightlineError } from "../../model/errors.js";
import type { Outcome } from "../../model/result.js";
import type { NameUse } from "../../references/text-matches.js";
import type { SourceFile } from "../../workspace/source-file.js";
import { LIMIT, OFFSET, PATH } from "../common/parameters.js";
import type { ArgumentsOf } from "../tool.js";

export type Operation = keyof typeof OPERATIONS | "capabilities";

export const parameters = {
  type: "object",
  properties: {
    operation: { type: "string", enum: [...Object.keys(OPERATIONS), "capabilities"] as Operation[] },
    path: PATH,
    symbol: { type: "string", minLength: 1, description: "A name or handle; with line, a name on that line" },
    line: { type: "integer", minimum: 1 },
    column: { type: "integer", minimum: 1 },
    query: { type: "string", description: "For workspaceSymbols; filters completion and codeActions" },
    newName: { type: "string", minLength: 1 },
    source: { type: "string", description: "Inline code, or the unsaved text of path" },
    language: { type: "string", minLength: 1, description: "The language of source" },
    limit: LIMIT,
    offset: OFFSET,
  },
  required: ["operation"],
  additionalProperties: false,
} as const;

export type Arguments = ArgumentsOf<typeof parameters> & { operation: Operation };

/** An operation's question about one file. */
export interface FileRequest {
  call: Call;
  args: Arguments;
  file: SourceFile;
  session: Outcome<ServerSession>;
}

/** A request about a position in the file. `name` is empty if there is no name there. */
export interface Request extends FileRequest {
  target: NameUse;
}

/** Asks the request's server, or returns the reason that there is none. */
export function ask<T>(
  { session }: FileRequest,
  question: (session: ServerSession) => Promise<Outcome<T>>,
): Promise<Outcome<T>> {
  return session.ok ? question(session.value) : Promise.resolve(session);
}

/** An empty answer may hide a failure in the server, so it is reported as "knows no…" rather than "there is no…". */
export function nothingAt({ session, target: { file, line, column, name } }: Request, what: string): string {
  const id = session.ok ? session.value.id : "the server";
  return `${id} knows no ${what} for ${name || `column ${column}`} at ${file.path}:${line}`;
}

export function matchesQuery({ query = "" }: Arguments, text: string): boolean {
  return text.toLowerCase().includes(query.toLowerCase());
}

export const badCall = (problem: string, fix: string) => new SightlineError("bad-argument", problem, fix);
