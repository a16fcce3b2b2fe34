// Gets better names for anonymous callbacks from a running language server. Ranges and handles do not change.

import type { Confirmer } from "../confirm/confirmer.js";
import type { ServerSession } from "../lsp/session.js";
import { groupBy } from "../model/collections.js";
import type { Unit } from "../syntax/facts.js";
import { splitHandle } from "../syntax/handles.js";
import { endsWith, stepsOf } from "./lookup/steps.js";
import type { Outline } from "./outline.js";

const MAX_CALLEES = 40;

/** Every name returned is one that `lookUp` can resolve without a server. */
export async function serverNames(
  outline: Outline,
  session: ServerSession,
  confirmer: Confirmer,
): Promise<Map<Unit, string>> {
  // A callback named by its variable, as in `const save = debounce(…)`, already has a good name.
  const callbacks = outline.units.filter(({ category, isWrapped }) => category === "callback" && !isWrapped);
  if (callbacks.length === 0) return new Map();
  const [bySymbol, byParameter] = await Promise.all([
    namesFromSymbols(outline, callbacks, session),
    namesFromParameters(outline, callbacks, session, confirmer),
  ]);
  return new Map([...bySymbol, ...byParameter]);
}

async function namesFromSymbols({ file }: Outline, callbacks: readonly Unit[], session: ServerSession) {
  const symbols = await session.documentSymbols(file);
  // Match by end offset, since servers differ on whether a symbol starts at its key or at its function.
  const byEnd = groupBy(symbols.ok ? symbols.value : [], ({ range }) => file.lines.offsetAt(range.end));
  return callbacks.flatMap((unit): [Unit, string][] => {
    const own = stepsOf(splitHandle(unit.handle).path);
    const symbol = byEnd
      .get(unit.end)
      ?.find(({ name, range }) => endsWith(own, stepsOf(name)) && file.lines.offsetAt(range.start) >= unit.start);
    return symbol ? [[unit, symbol.name]] : [];
  });
}

/** `handleTurnEnd.deps.reset`: the callee, the parameter that takes the object, and the key. */
async function namesFromParameters(
  outline: Outline,
  callbacks: readonly Unit[],
  session: ServerSession,
  confirmer: Confirmer,
) {
  const flow = outline.facts?.flow;
  const byCall = groupBy(
    callbacks.filter(({ site }) => site && site.keys.length > 0),
    ({ site }) => flow?.calls[site?.call ?? -1],
  );
  const named = [...byCall].slice(-MAX_CALLEES).map(async ([call, units]) => {
    const found = call && (await confirmer.definitions(session, outline.file, call.nameAt));
    const { facts, unit: callee } = (found?.ok && found.value[0]) || {};
    const parameters = facts?.flow.functions[callee?.fn ?? -1]?.parameters ?? [];
    return units.flatMap((unit): [Unit, string][] => {
      const parameter = parameters[unit.site?.argument ?? -1]?.name;
      const calleeName = call && flow?.places[call.callee]?.name;
      return parameter && calleeName ? [[unit, [calleeName, parameter, ...(unit.site?.keys ?? [])].join(".")]] : [];
    });
  });
  return (await Promise.all(named)).flat();
}
