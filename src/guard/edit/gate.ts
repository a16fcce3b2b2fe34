// Whether an edit gets a pause or a note. Each comes once for a symbol and conversation.
import { syntaxOutline } from "../../entries/outline.js";
import type { Change } from "../change.js";
import type { Concern, Editor } from "./concern.js";
import { listPlaces } from "./message.js";
import { concernsOf } from "./relatives.js";
import { unreadLines } from "./unread.js";

const PLACES_IN_PAUSE = 8;
const PLACES_IN_NOTE = 4;

export interface Remark {
  /** The symbols that make it a pause; none for a note. */
  pausedFor: string[];
  text: string;
  /** What the conversation has been told once it gets the text. */
  topics: string[];
}

/** Undefined for a new file, and where there is nothing to say. */
export async function editRemark(editor: Editor, change: Change): Promise<Remark | undefined> {
  const { before, hunks } = change;
  if (!before?.text.trim() || hunks.length === 0) return undefined;
  const told = editor.ledger.toldAbout(before.absolute);
  const mayPause = ({ symbol }: { symbol: string }) => !told.has(`pause:${symbol}`);
  const isPause = (concern: Concern) => concern.pauses && mayPause(concern);
  const isNews = (concern: Concern) => isPause(concern) || !told.has(`${concern.kind}:${concern.symbol}`);

  const outline = await syntaxOutline(editor.call, before);
  const unread = unreadLines(editor, outline, hunks).filter(mayPause);
  const concerns = (await concernsOf(editor, outline, change, isNews)).filter(isNews);
  if (unread.length === 0 && concerns.length === 0) return undefined;

  const pausedFor = [...new Set([...unread, ...concerns.filter(isPause)].map(({ symbol }) => symbol))];
  // Whoever has heard of a symbol's callers need not hear of them again for its body.
  const heard = concerns.flatMap(({ kind, symbol }) => [`${kind}:${symbol}`, `body:${symbol}`]);
  return {
    pausedFor,
    text: await listPlaces(editor, unread, concerns, pausedFor.length > 0 ? PLACES_IN_PAUSE : PLACES_IN_NOTE),
    topics: [...new Set([...pausedFor.map((symbol) => `pause:${symbol}`), ...heard])],
  };
}
