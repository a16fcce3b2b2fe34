// Turns concerns into a pause or a note, each once for a symbol and conversation.
import type { Outline } from "../../entries/outline.js";
import { type Concern, type Editor, firstOf, placeOf } from "./concern.js";
import { spanOver, type UnreadLines } from "./unread.js";

const PLACES_IN_PAUSE = 8;
const PLACES_IN_NOTE = 3;
/** More unread places than this in one file are offered as a single read. */
const SEPARATE_READS = 4;

export interface Remark {
  /** The symbols that make it a pause; none for a note. */
  pausedFor: string[];
  text: string;
  /** What the conversation has been told once it gets the text. */
  topics: string[];
}

export interface Findings {
  /** Of the text before the change. */
  outline: Outline;
  unread: readonly UnreadLines[];
  concerns: readonly Concern[];
}

const pauseTopic = (symbol: string) => `pause:${symbol}`;

export function editRemark(editor: Editor, findings: Findings, told: ReadonlySet<string>): Remark | undefined {
  const mayPause = ({ symbol }: { symbol: string }) => !told.has(pauseTopic(symbol));
  const unread = findings.unread.filter(mayPause);
  const pausing = findings.concerns.filter((concern) => concern.pauses && mayPause(concern));
  const concerns = findings.concerns.filter(
    (each) => pausing.includes(each) || !told.has(`${each.kind}:${each.symbol}`),
  );
  if (unread.length === 0 && concerns.length === 0) return undefined;

  const pausedFor = [...new Set([...unread, ...pausing].map(({ symbol }) => symbol))];
  const most = pausedFor.length > 0 ? PLACES_IN_PAUSE : PLACES_IN_NOTE;
  const spans = unread.length > SEPARATE_READS ? [spanOver(unread)] : unread;
  const places = spans.map((span) => ` ${placeOf(editor, findings.outline, span)}`);
  const share = Math.max(1, Math.floor(most / concerns.length));
  const related = concerns.map((concern) => concern.lines(share).join("\n"));
  return {
    pausedFor,
    text: [
      ...(places.length > 0 ? ["It changes lines that you have not read:", ...places] : []),
      ...firstOf(related, most),
    ].join("\n"),
    // Whoever has heard of a symbol's callers for its contract need not hear of them for its body.
    topics: [
      ...pausedFor.map(pauseTopic),
      ...concerns.flatMap(({ kind, symbol }) => [`${kind}:${symbol}`, `body:${symbol}`]),
    ],
  };
}
