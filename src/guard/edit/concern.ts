// What the edit gate can have to say, and whom it says it to.
import type { Call } from "../../engine/call.js";
import { splitHandle } from "../../syntax/handles.js";
import type { SourceFile } from "../../workspace/source-file.js";
import type { LineSpan } from "../change.js";
import { Coverage } from "../ledger/coverage.js";
import type { Ledger } from "../ledger/ledger.js";

/** Lines that are worth a read. */
export interface Place extends LineSpan {
  file: SourceFile;
}

/** What a change to one definition bears on. */
export interface Concern {
  symbol: string;
  /** A renamed definition counts as removed. */
  kind: "removed" | "signature" | "body";
  callers: Place[];
  copies: Place[];
  /** Why there may be further callers. */
  gap?: string;
}

/** Spells out a call of the host's own read tool. */
export type HostRead = (file: SourceFile, offset: number, limit: number) => string;

/** Who is editing, and with what. */
export interface Editor {
  call: Call;
  ledger: Ledger;
  hostRead: HostRead;
}

/** A handle without a twin's hash, which the edit itself would change. It is "" for lines outside any unit. */
export const symbolOf = (unit: { handle: string } | undefined): string => (unit ? splitHandle(unit.handle).path : "");

/** What the ledger notes of a symbol: that it has paused, or that one kind of change to it was remarked on. */
export const topicOf = (kind: Concern["kind"] | "pause", symbol: string): string => `${kind}:${symbol}`;

export function coverageOf({ ledger }: Editor, file: SourceFile): Coverage {
  const passages = ledger.about(file.absolute).filter((entry) => entry.kind === "seen");
  return new Coverage(file, passages, ledger.hasher);
}
