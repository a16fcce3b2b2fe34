// What the edit gate can have to say, and the read calls that go with it.
import type { Call } from "../../engine/call.js";
import type { Outline, OutlineUnit } from "../../entries/outline.js";
import { splitHandle } from "../../syntax/handles.js";
import type { SourceFile } from "../../workspace/source-file.js";
import type { LineSpan } from "../change.js";
import { Coverage } from "../ledger/coverage.js";
import type { Ledger } from "../ledger/ledger.js";

/** A unit of up to this many lines is worth reading whole. */
const WHOLE_UNIT_LINES = 100;
const MARGIN_LINES = 10;

export interface Concern {
  /** The symbol that the edit touches, or "" for lines outside any. */
  symbol: string;
  /** `contract`: its name or signature changes, or it goes. */
  kind: "contract" | "body";
  /** Whether it is reason enough to pause. */
  pauses: boolean;
  /** Says it, listing at most so many places. */
  lines(most: number): string[];
}

/** Spells out a call of the host's own read tool. */
export type HostRead = (file: SourceFile, offset: number, limit: number) => string;

/** Who is editing, and with what. */
export interface Editor {
  call: Call;
  ledger: Ledger;
  hostRead: HostRead;
}

/** Without a twin's hash, which the edit itself would change. */
export const symbolOf = (unit: OutlineUnit | undefined): string => (unit ? splitHandle(unit.handle).path : "");

export function coverageOf({ ledger }: Editor, file: SourceFile): Coverage {
  const passages = ledger.about(file.absolute).filter((entry) => entry.kind === "seen");
  return new Coverage(file, passages);
}

/** `path:lines handle`, and a call that delivers at least those lines. */
export function placeOf({ call, hostRead }: Editor, outline: Outline, { first, last }: LineSpan): string {
  const { file } = outline;
  const unit = outline.enclosing(first);
  const holder = unit && last <= unit.endLine ? unit : undefined;
  const place = `${file.path}:${first === last ? first : `${first}-${last}`}${holder ? ` ${holder.handle}` : ""}`;
  const whole = holder && holder.endLine - holder.readLine < WHOLE_UNIT_LINES ? holder : undefined;
  const tool = whole && call.toolName("read_enclosing");
  if (tool) return `${place} → ${tool} ${JSON.stringify({ path: file.path, line: first })}`;
  const from = whole?.readLine ?? Math.max(1, first - MARGIN_LINES);
  const to = whole?.endLine ?? Math.min(file.lines.count, last + MARGIN_LINES);
  return `${place} → ${hostRead(file, from, to - from + 1)}`;
}

export function firstOf(lines: readonly string[], most: number, total = lines.length): string[] {
  const listed = lines.slice(0, most);
  return total > listed.length ? [...listed, ` and ${total - listed.length} more`] : listed;
}
