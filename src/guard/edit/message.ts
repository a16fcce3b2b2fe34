// Formats the edit gate's list of places, each with a tool call that reads it.

import { itemAt } from "../../model/collections.js";
import { syntaxOutline } from "../../outline/outline-of.js";
import type { Concern, Editor, Place } from "./concern.js";

/** A unit of up to this many lines is worth reading whole. */
const WHOLE_UNIT_LINES = 100;
const MARGIN_LINES = 10;
/** Longer handles, such as those of tests, are left out to save tokens. */
const LONGEST_HANDLE = 60;
/** More unread places than this are offered as a single read. */
const SEPARATE_READS = 4;

const CALLERS_HEADING: Readonly<Record<Concern["kind"], string>> = {
  removed: "is renamed or removed, and has uses that you have not read",
  signature: "changes its signature, and has callers that you have not read",
  body: "has callers that you have not read",
};

/** Lists the unread lines of the edited file, then at most `most` of the places that the change may affect. */
export async function listPlaces(editor: Editor, unread: readonly Place[], concerns: readonly Concern[], most: number) {
  const sections = concerns
    .flatMap(({ symbol, kind, callers, copies }) => [
      { heading: `${symbol} ${CALLERS_HEADING[kind]}:`, places: callers },
      { heading: `${symbol} has what look like copies; port the change if it applies there:`, places: copies },
    ])
    .filter(({ places }) => places.length > 0);
  const share = Math.max(1, Math.floor(most / sections.length));
  const section = async (heading: string, places: readonly Place[], listed: number) => [
    heading,
    ...(await Promise.all(places.slice(0, listed).map((place) => describe(editor, place)))),
    ...(places.length > listed ? [` and ${places.length - listed} more`] : []),
  ];
  const reads = unread.length > SEPARATE_READS ? [spanning(unread)] : unread;
  const unsure = concerns.find(({ kind, gap }) => gap && kind !== "body");
  const lines = await Promise.all([
    reads.length > 0 ? section("The edit changes lines that you have not read:", reads, SEPARATE_READS) : [],
    ...sections.slice(0, most).map(({ heading, places }) => section(heading, places, share)),
    unsure ? [`The edit gate did not check all callers of ${unsure.symbol}: ${unsure.gap}.`] : [],
    sections.length > most ? [`and ${sections.length - most} more like these`] : [],
  ]);
  return lines.flat().join("\n");
}

function spanning(places: readonly Place[]): Place {
  return { ...itemAt(places, 0), last: places.reduce((last, place) => Math.max(last, place.last), 0) };
}

/** `path:lines handle`, and a call that reads at least those lines. */
async function describe({ call, hostRead }: Editor, { file, first, last }: Place): Promise<string> {
  const unit = (await syntaxOutline(call, file)).enclosing(first);
  const holder = unit && last <= unit.endLine ? unit : undefined;
  const label = holder && holder.handle.length <= LONGEST_HANDLE ? ` ${holder.handle}` : "";
  const place = ` ${file.path}:${first === last ? first : `${first}-${last}`}${label}`;
  const whole = holder && holder.endLine - holder.readLine < WHOLE_UNIT_LINES ? holder : undefined;
  const tool = whole && call.toolName("read_enclosing");
  if (tool) return `${place} → ${tool} ${JSON.stringify({ path: file.path, line: first })}`;
  const from = whole?.readLine ?? Math.max(1, first - MARGIN_LINES);
  const to = whole?.endLine ?? Math.min(file.lines.count, last + MARGIN_LINES);
  return `${place} → ${hostRead(file, from, to - from + 1)}`;
}
