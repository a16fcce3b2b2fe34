// The `codeActions` operation: each action with its diff.
import { uniqueBy } from "../../model/collections.js";
import { resultWith } from "../../model/result.js";
import { count } from "../../model/text.js";
import { pageOf, renderListing } from "../common/paging.js";
import { type Answer, unavailable } from "../tool.js";
import { diffLines, diffsOf } from "./diffs.js";
import { ask, matchesQuery, type Request } from "./request.js";

const ACTION_DIFF_LINES = 16;

export async function codeActions(request: Request): Promise<Answer> {
  const { call, args, file, target } = request;
  const isWholeLine = args.symbol === undefined && args.column === undefined;
  const start = { line: target.line, column: target.column };
  const end = { line: target.line, column: isWholeLine ? file.lines.slice(target.line).length + 1 : target.column };
  const wholeFile = args.query !== undefined || /\bimport\b/.test(file.lines.slice(target.line));
  const answer = await ask(request, (session) => session.codeActions(file, { start, end }, wholeFile));
  if (!answer.ok) return unavailable(answer.reason);
  const { gap } = answer.value;
  const offered = uniqueBy(answer.value.actions, ({ title }) => title).filter(({ title }) => matchesQuery(args, title));
  const ranked = offered.toSorted((a, b) => Number(!a.change) - Number(!b.change));
  const actions = pageOf(ranked, args).map(({ title, kind, change }) => ({
    title,
    kind,
    changes: change && diffsOf(request, change),
  }));
  const describe = ({ title, changes }: (typeof actions)[number]) => {
    if (!changes) return [`* ${title} (a server command: no preview)`];
    const lines = changes.flatMap(diffLines);
    const isCut = ranked.length > 1 && lines.length > ACTION_DIFF_LINES;
    return [
      `* ${title}`,
      ...(isCut ? [...lines.slice(0, ACTION_DIFF_LINES), `… query=${JSON.stringify(title)} gives all`] : lines),
    ];
  };
  const page = { items: actions, total: ranked.length, heading: `${count(ranked.length, "action")}, not applied` };
  const result = { ...resultWith(gap ? [`fixes may be missing (${gap})`] : []), actions, total: ranked.length };
  return { result, render: () => renderListing(call, args, page, (items) => items.flatMap(describe)) };
}
