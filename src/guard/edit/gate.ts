// Decides whether an edit gets a pause or a note. Each is given once per symbol and conversation.
import { syntaxOutline } from "../../outline/outline-of.js";
import type { Change } from "../change.js";
import { type Concern, type Editor, symbolOf, topicOf } from "./concern.js";
import { changedBodies, changedContracts } from "./definitions.js";
import { listPlaces } from "./message.js";
import { concernsOf } from "./relatives.js";
import { type UnreadLines, unreadLines } from "./unread.js";

const PLACES_IN_PAUSE = 8;
const PLACES_IN_NOTE = 3;

export interface Remark {
  /** The symbols that make it a pause; none for a note. */
  pausedFor: string[];
  /** Empty where there is nothing to say. */
  text: string;
  /** Recorded in the ledger, so that the same message is not given twice. */
  topics: string[];
}

const isStrict = ({ call }: Editor) => call.engine.workspace.settings.gates?.strict ?? false;

/** The text before the change, unless the file is new. */
const editedBy = ({ before, hunks }: Change) => (before?.text.trim() && hunks.length > 0 ? before : undefined);

/** The checks that can pause an edit. */
export async function remarkBefore(editor: Editor, change: Change): Promise<Remark | undefined> {
  const file = editedBy(change);
  if (!file) return undefined;
  const told = editor.ledger.toldAbout(file.absolute);
  const mayPause = (symbol: string) => !told.has(topicOf("pause", symbol));
  const pauses = ({ symbol, callers, copies }: Concern) =>
    mayPause(symbol) && callers.length + (isStrict(editor) ? copies.length : 0) > 0;

  const outline = await syntaxOutline(editor.call, file);
  const unread = unreadLines(editor, outline, change.hunks).filter(({ symbol }) => mayPause(symbol));
  const touched = [
    ...(await changedContracts(editor.call, outline, change)),
    ...(isStrict(editor) ? await changedBodies(editor.call, outline, change) : []),
  ];
  const open = touched.filter(
    (each) => mayPause(symbolOf(each.unit)) || !told.has(topicOf(each.kind, symbolOf(each.unit))),
  );
  const concerns = await concernsOf(editor, change, open);
  const news = concerns.filter((concern) => pauses(concern) || !told.has(topicOf(concern.kind, concern.symbol)));
  return remarkOf(editor, unread, news, concerns.filter(pauses));
}

/** The note on an edit inside a body. It never pauses, so a host may ask for it after the edit. */
export async function remarkAfter(editor: Editor, change: Change): Promise<Remark | undefined> {
  const file = editedBy(change);
  if (!file || isStrict(editor)) return undefined;
  const told = editor.ledger.toldAbout(file.absolute);
  const touched = await changedBodies(editor.call, await syntaxOutline(editor.call, file), change);
  const open = touched.filter((each) => !told.has(topicOf(each.kind, symbolOf(each.unit))));
  return remarkOf(editor, [], await concernsOf(editor, change, open), []);
}

async function remarkOf(
  editor: Editor,
  unread: UnreadLines[],
  concerns: Concern[],
  pausing: Concern[],
): Promise<Remark> {
  const pausedFor = [...new Set([...unread, ...pausing].map(({ symbol }) => symbol))];
  // Once a symbol's callers have been listed, do not list them again for a change to its body.
  const gateResults = concerns.flatMap(({ kind, symbol }) => [topicOf(kind, symbol), topicOf("body", symbol)]);
  return {
    pausedFor,
    text: await listPlaces(editor, unread, concerns, pausedFor.length > 0 ? PLACES_IN_PAUSE : PLACES_IN_NOTE),
    topics: [...new Set([...pausedFor.map((symbol) => topicOf("pause", symbol)), ...gateResults])],
  };
}
