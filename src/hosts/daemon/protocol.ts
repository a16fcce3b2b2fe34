// What a host asks of an engine, and how that travels over a socket: one request a connection, as lines of JSON.
import type { Progress } from "../../engine/call.js";
import { type ErrorCode, SightlineError } from "../../model/errors.js";
import type { Result } from "../../model/result.js";
import type { HookCall } from "../hooks/event.js";

export interface ToolCall {
  tool: string;
  args: unknown;
  oneShot?: boolean;
  /** The tools that hints may suggest; all of them where it is left out. */
  served?: string[];
}

export interface Questions {
  call: ToolCall;
  /** As `call`, for a host that shows only the text. A large result takes longer to send than to make. */
  text: ToolCall;
  /** Has the gates review the edit that a hook's event announces. */
  review: HookCall;
  /** Starts what the first call is likely to wait for. */
  prepare: { index?: boolean };
}

export interface Answers {
  call: { result: Result; text: string };
  text: string;
  /** Why the edit is stopped, or a note to show now because the ledger could not store it. */
  review: { stop?: string; note?: string };
  prepare: null;
}

export type Kind = keyof Questions;
export type Request<K extends Kind = Kind> = { [Each in K]: { kind: Each; question: Questions[Each] } }[K];

export interface RequestOptions {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

/** `stop` cancels the calls under way. `retire` lets them finish. */
export type Ending = { kind: "stop" | "retire" };
export type ClientMessage = { token: string } & (Request | Ending);

/** The daemon greets first, so a client never hands work to one that has hung or is leaving. */
export type DaemonMessage =
  | { kind: "ready" }
  | { kind: "progress"; progress: Progress }
  | { kind: "answer"; answer: unknown }
  | { kind: "failure"; failure: Failure };

type Failure = { code: ErrorCode; problem: string; fix: string } | { message: string; stack?: string };

export function failureOf(error: unknown): Failure {
  if (error instanceof SightlineError) return { code: error.code, problem: error.problem, fix: error.mend };
  return error instanceof Error ? { message: error.message, stack: error.stack } : { message: String(error) };
}

export function errorOf(failure: Failure): Error {
  if ("code" in failure) return new SightlineError(failure.code, failure.problem, failure.fix);
  return Object.assign(new Error(failure.message), { stack: failure.stack });
}

export const lineOf = (message: ClientMessage | DaemonMessage): string => `${JSON.stringify(message)}\n`;
