// Turns the edits that a language server proposes into a plan.
import type { Call } from "../engine/call.js";
import type { ProposedChange } from "../lsp/types.js";
import { groupBy, uniqueBy } from "../model/collections.js";
import { SourceFile } from "../workspace/source-file.js";
import { afterMoves, editedFile, newFile, type Plan, refusal, reversed, spliced } from "./plan.js";
import { pathExists } from "./writer/permission.js";

/** Throws for a path that is denied or outside the roots. */
export function planOfProposal(call: Call, title: string, { edits, fileOperations }: ProposedChange): Plan {
  const { fence } = call.engine.workspace;
  const placed = (absolute: string) => {
    if (/^[a-z][\w+.-]+:/i.test(absolute)) throw refusal(`The server would edit ${absolute}`, "That is not a file.");
    return fence.place(absolute);
  };
  const deleted = fileOperations.find(({ type }) => type === "delete");
  if (deleted) throw refusal(`The server would delete ${placed(deleted.absolute).path}`, "Make this change by hand.");
  const moves = fileOperations.flatMap(({ absolute, to }) => (to ? [{ from: placed(absolute), to: placed(to) }] : []));
  const created = fileOperations.filter(({ type }) => type === "create").map(({ absolute }) => absolute);
  // An edit may name its file by the path before or after a move.
  const byFile = groupBy(
    uniqueBy(edits, (edit) => JSON.stringify(edit)),
    ({ absolute }) => afterMoves(reversed(moves), absolute),
  );
  const files = [...new Set([...byFile.keys(), ...created])].sort().map((absolute) => {
    const location = placed(absolute);
    const isNew = !pathExists(location.absolute);
    const file = isNew ? new SourceFile(location.path, location.absolute, "") : call.snapshot.read(absolute);
    const splices = (byFile.get(absolute) ?? []).map(({ start, end, text }) => ({
      start: file.lines.offsetAt(start),
      end: file.lines.offsetAt(end),
      text,
    }));
    return isNew ? newFile(location, spliced(file, splices)) : editedFile(file, splices);
  });
  return { title, files, moves };
}
