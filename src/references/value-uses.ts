// TypeScript's call hierarchy also lists places where a method is only passed as a value. Syntax tells them apart.
import type { Call } from "../engine/call.js";
import type { ServerLocation } from "../lsp/types.js";
import { groupBy } from "../model/collections.js";
import { syntaxOutline } from "../outline/outline-of.js";

const ENDS_A_VALUE = /\s*[,;)\]}]/y;

/** The uses that are calls, according to syntax. */
export async function usesAsCall(call: Call, uses: readonly ServerLocation[]): Promise<ServerLocation[]> {
  const calls: ServerLocation[] = [];
  for (const [absolute, inFile] of groupBy(uses, (use) => use.absolute)) {
    const file = call.snapshot.tryRead(absolute);
    if (!file.ok) continue;
    const { facts } = await syntaxOutline(call, file.value);
    const called = new Set(facts?.flow.calls.map(({ nameAt }) => nameAt));
    calls.push(...inFile.filter(({ start }) => called.has(file.value.lines.offsetAt(start))));
  }
  return calls;
}

/** The server's call sites at which the name is only used as a value, according to syntax. */
export async function usesAsValue(call: Call, sites: readonly ServerLocation[]): Promise<Set<ServerLocation>> {
  const values = new Set<ServerLocation>();
  for (const [absolute, inFile] of groupBy(sites, (site) => site.absolute)) {
    const file = call.snapshot.tryRead(absolute);
    if (!file.ok) continue;
    const { text, lines } = file.value;
    const doubtful = inFile.filter(({ end }) => {
      ENDS_A_VALUE.lastIndex = lines.offsetAt(end);
      return ENDS_A_VALUE.test(text);
    });
    const facts = doubtful.length > 0 ? (await syntaxOutline(call, file.value)).facts : undefined;
    if (!facts) continue;
    const called = new Set(facts.flow.calls.map(({ nameAt }) => nameAt));
    for (const site of doubtful) {
      const start = lines.offsetAt(site.start);
      const offsets = Array.from({ length: lines.offsetAt(site.end) - start }, (_, index) => start + index);
      if (!offsets.some((offset) => called.has(offset))) values.add(site);
    }
  }
  return values;
}
