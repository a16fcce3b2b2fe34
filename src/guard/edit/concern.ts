// Types and helpers that the parts of the edit gate share.
import type { Call } from "../../engine/call.js";
import { splitHandle } from "../../syntax/handles.js";
import type { SourceFile } from "../../workspace/source-file.js";
import type { LineSpan } from "../change.js";
import { Coverage } from "../ledger/coverage.js";
import type { Ledger } from "../ledger/ledger.js";

/** Lines that the agent should read. */
export interface Place extends LineSpan {
  file: SourceFile;
}

/** The code that a change to one definition may affect. */
export interface Concern {
  symbol: string;
  /** A renamed definition counts as removed. */
  kind: "removed" | "signature" | "body";
  callers: Place[];
  copies: Place[];
  /** Why there may be further callers. */
  gap?: string;
}

/** Formats a call to the host's own read tool. */
export type HostRead = (file: SourceFile, offset: number, limit: number) => string;

/** The conversation that makes the edit. */
export interface Editor {
  call: Call;
  ledger: Ledger;
  hostRead: HostRead;
}

/** A handle without its hash, which the edit would change. It is "" for lines outside any unit. */
export const symbolOf = (unit: { handle: string } | undefined): string => (unit ? splitHandle(unit.handle).path : "");

/** The ledger's key for having paused on a symbol, or having reported one kind of change to it. */
export const topicOf = (kind: Concern["kind"] | "pause", symbol: string): string => `${kind}:${symbol}`;

export function coverageOf({ ledger }: Editor, file: SourceFile): Coverage {
  const passages = ledger.about(file.absolute).filter((entry) => entry.kind === "seen");
  return new Coverage(file, passages, ledger.hasher);
}
