// The `renamePreview` operation: a rename's diffs, and the matches of the name that it would not change.
import type { FileDiff } from "../../change/diff.js";
import { type Result, resultWith } from "../../model/result.js";
import { count } from "../../model/text.js";
import { renameWithOverrides } from "../../references/rename.js";
import { HOW_TO_EDIT } from "../choice.js";
import { pageOf, renderListing } from "../common/paging.js";
import type { Answer } from "../tool.js";
import { diffLines, diffsOf } from "./diffs.js";
import { byText } from "./locations.js";
import { byName, compactPlaces, confirmed, inOrder, type Place, placesOf, renderPlaces } from "./places.js";
import { ask, badCall, type Request } from "./request.js";

const LISTED_LEFT = 20;

interface RenamePreview extends Result {
  changes: FileDiff[];
  total: number;
  /** The text matches in code that the rename leaves as they are. */
  left: Place[];
  mentions: { path: string; line: number }[];
}

export async function renamePreview(request: Request): Promise<Answer> {
  const { call, args, session, target } = request;
  const newName = args.newName ?? "";
  if (newName === target.name) throw badCall(`It is named ${newName} already`, "Give another newName.");
  const rename = await ask(request, (session) => renameWithOverrides(call, session, target, newName));
  if (!rename.ok) return noRename(request, rename.reason);
  const { change, leftConfirmed, leftByName, namesakes, gaps } = rename.value;
  const diffs = diffsOf(request, change);
  if (diffs.length === 0) return noRename(request, "the server proposed no edits");

  const inCode = [...inOrder(leftConfirmed.map((each) => confirmed(each))), ...inOrder(leftByName.map(byName))];
  const left = await placesOf(call, session.ok ? session.value : undefined, inCode);
  const mentions = rename.value.mentions.map(({ file, line }) => ({ path: file.path, line }));
  const matches = (amount: number) => count(amount, "match", "matches");
  const breakage = left.length > 0 ? [`the rename leaves ${matches(left.length)} in code, which may break`] : [];
  const others =
    namesakes > 0 ? [`it also leaves ${matches(namesakes)} that the server resolves to other symbols`] : [];
  const result: RenamePreview = {
    ...resultWith([...breakage, ...gaps], [...others, ...rename.value.remarks]),
    changes: pageOf(diffs, args),
    total: diffs.length,
    left,
    mentions,
  };
  const edits = diffs.reduce((sum, each) => sum + each.edits, 0);
  const heading = `${target.name} → ${newName}: ${count(edits, "edit")} in ${count(diffs.length, "file")}, not applied`;
  const footer = [
    ...(left.length > 0 ? ["left as it is:", ...renderPlaces(left.slice(0, LISTED_LEFT))] : []),
    ...(left.length > LISTED_LEFT ? [`also left: ${compactPlaces(left.slice(LISTED_LEFT))}`] : []),
    ...(mentions.length > 0 ? [`left in comments, strings or other languages: ${compactPlaces(mentions)}`] : []),
    howToApply(request),
  ];
  const page = { items: result.changes, total: result.total, heading, footer };
  return { result, render: () => renderListing(call, args, page, (items) => items.flatMap(diffLines)) };
}

function howToApply({ call }: Request): string {
  const tool = call.toolName("refactor");
  return tool ? `to apply it: ${tool} operation=rename` : `to let refactor apply it, ${HOW_TO_EDIT}`;
}

/** Falls back on the name's text matches. */
async function noRename(request: Request, reason: string): Promise<Answer> {
  const { result, render } = await byText(request, `no rename: ${reason}`);
  return { result: { ...result, status: "unavailable" }, render };
}
