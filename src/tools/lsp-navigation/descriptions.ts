// The operations `hover`, `completion`, `signatureHelp` and `documentSymbols`.
import { describeEntry, lineRange } from "../../findings/describe.js";
import { uniqueBy } from "../../model/collections.js";
import { nameAt } from "../../model/names.js";
import { mapped, resultWith } from "../../model/result.js";
import { clip, count, oneLine } from "../../model/text.js";
import { counterpart, serverUnits } from "../../outline/fallbacks/server-units.js";
import { outlineOf } from "../../outline/outline-of.js";
import { textBudget } from "../common/budget.js";
import { pageOf, renderListing } from "../common/paging.js";
import { type Answer, unavailable } from "../tool.js";
import { goTo } from "./locations.js";
import { ask, type FileRequest, matchesQuery, nothingAt, type Request } from "./request.js";

const HOVER_CHARACTERS = 2_000;
const LONGEST_DETAIL = 120;

export async function hover(request: Request): Promise<Answer> {
  const { call, file, target, session } = request;
  if (!session.ok) return goTo(request, "definition");
  const answer = await session.value.hover(file, target);
  if (!answer.ok || !answer.value) return unavailable(answer.ok ? nothingAt(request, "description") : answer.reason);
  const room = Math.min(HOVER_CHARACTERS, Math.floor(textBudget(call) / 3));
  const more = answer.value.length > room ? "\ncut; operation=definition leads to the whole" : "";
  const result = { ...resultWith([]), hover: answer.value };
  return { result, render: () => clip(answer.value, room) + more };
}

/** Given a name, it completes from the name's end. */
export async function completion(request: Request): Promise<Answer> {
  const { call, args, file, target } = request;
  const column =
    args.symbol !== undefined && args.column === undefined ? target.column + target.name.length : target.column;
  const answer = await ask(request, (session) => session.completions(file, { line: target.line, column }));
  if (!answer.ok) return unavailable(answer.reason);
  // Servers leave it to the client to narrow the list by what is typed already.
  const typed = nameAt(file.lines.slice(target.line).slice(0, column - 1), column)?.name.toLowerCase() ?? "";
  const fitting = answer.value.filter(({ label }) => label.toLowerCase().includes(typed) && matchesQuery(args, label));
  const ranked = uniqueBy(
    [...fitting.filter(({ label }) => label.toLowerCase().startsWith(typed)), ...fitting],
    (each) => `${each.label} ${each.detail}`,
  );
  const result = { ...resultWith([]), completions: pageOf(ranked, args), total: ranked.length };
  const page = { items: result.completions, total: result.total, heading: count(result.total, "completion") };
  const describe = ({ label, kind, detail }: (typeof ranked)[number]) =>
    clip(oneLine(`${label} ${detail ?? kind ?? ""}`), LONGEST_DETAIL);
  return { result, render: () => renderListing(call, args, page, (items) => items.map(describe)) };
}

/** Given a callee's name, it asks inside the parenthesis after it. */
export async function signatureHelp(request: Request): Promise<Answer> {
  const { call, args, file, target } = request;
  const opening = file.lines.slice(target.line).indexOf("(", target.column - 1);
  const column = args.symbol !== undefined && args.column === undefined && opening !== -1 ? opening + 2 : target.column;
  const answer = await ask(request, (session) => session.signatures(file, { line: target.line, column }));
  if (!answer.ok || answer.value.length === 0)
    return unavailable(answer.ok ? nothingAt(request, "call") : answer.reason);
  const result = { ...resultWith([]), signatures: pageOf(answer.value, args), total: answer.value.length };
  const describe = ({ label, active, activeParameter, doc }: (typeof answer.value)[number]) => [
    clip(oneLine(label), HOVER_CHARACTERS),
    ...(active && activeParameter ? [` at: ${clip(activeParameter, LONGEST_DETAIL)}`] : []),
    ...(active && doc ? [` ${clip(oneLine(doc), 2 * LONGEST_DETAIL)}`] : []),
  ];
  return {
    result,
    render: () =>
      renderListing(call, args, { items: result.signatures, total: result.total }, (items) => items.flatMap(describe)),
  };
}

/** The server's symbols. Those that match a unit get its handle; the others can be read by line. */
export async function documentSymbols(request: FileRequest): Promise<Answer> {
  const { call, args, file } = request;
  const answer = await ask(request, async (session) =>
    mapped(await session.documentSymbols(file), (symbols) => serverUnits(file, { ...session.server, symbols })),
  );
  const outline = await outlineOf(call, file, { semantic: answer.ok ? "wait" : "off" });
  if (!answer.ok && outline.units.length === 0) return unavailable(answer.reason);
  const entries = (answer.ok ? answer.value : outline.units.filter(({ minor }) => !minor)).map((unit) => {
    const known = counterpart(outline.units, unit);
    const { name, kind, startLine, endLine } = unit;
    return known ? outline.entry(known) : { name, kind, path: file.path, startLine, endLine };
  });
  const labelOf = (entry: (typeof entries)[number]) =>
    "handle" in entry ? describeEntry(entry) : `${lineRange(entry)} (${entry.kind} ${entry.name})`;
  const listed = uniqueBy(entries, labelOf).filter(({ name }) => matchesQuery(args, name));
  const result = {
    ...resultWith(answer.ok ? [] : [answer.reason]),
    symbols: pageOf(listed, args),
    total: listed.length,
  };
  const page = {
    items: result.symbols,
    total: result.total,
    heading: `${file.path}: ${count(result.total, "symbol")}`,
  };
  return { result, render: () => renderListing(call, args, page, (items) => items.map(labelOf)) };
}
