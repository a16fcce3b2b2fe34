// Where a file emits events and listens for them, by the method names of `grammars/events.json`.
import { packageJson } from "../../../workspace/package.js";
import { type FileCalls, matchOf, type NamedCall } from "./calls.js";
import type { EventFact } from "./facts.js";

const NAMES = packageJson<Record<"emit" | "listen", string>>("grammars", "events.json");
const CONSTRUCTED = /^new \w*Event(?:<.*>)?\(\s*["']([^"']+)["']/;
const CONSTANT = /^(?:\w+(?:\.|::))*([A-Z]\w*)$/;

export function eventsIn(calls: FileCalls): EventFact[] {
  const named = calls.all.filter(({ name }) => matchOf(NAMES.emit, name) || matchOf(NAMES.listen, name));
  return named.flatMap((call): EventFact[] => {
    const event = eventOf(call, calls);
    if (event === undefined) return [];
    if (matchOf(NAMES.emit, call.name)) return [{ ...calls.spotOf(call), event }];
    const listener = calls.handlerIn(calls.argument(call, [1])) ?? calls.decorated(call);
    return listener ? [{ ...calls.spotOf(call), event, listener }] : [];
  });
}

/** A constant is identified by its name, since other files see the name and not the value. */
function eventOf(call: NamedCall, calls: FileCalls): string | undefined {
  const span = calls.argument(call, [0]);
  const source = span ? calls.textOf(span) : "";
  return CONSTANT.exec(source)?.[1] ?? CONSTRUCTED.exec(source)?.[1] ?? (calls.string(span) || undefined);
}
