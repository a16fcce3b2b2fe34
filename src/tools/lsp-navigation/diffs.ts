// Shows a server's proposed changes as diffs, without writing them.
import { diffBetween, type FileDiff } from "../../change/diff.js";
import type { ProposedChange, TextEdit } from "../../lsp/types.js";
import { groupBy, uniqueBy } from "../../model/collections.js";
import { clip } from "../../model/text.js";
import { SourceFile } from "../../workspace/source-file.js";
import { inOrder, shownPath } from "./places.js";
import type { Request } from "./request.js";

const LONGEST_LINE = 200;

function applied({ text, lines }: SourceFile, edits: readonly TextEdit[]): string {
  let [result, done] = ["", 0];
  for (const edit of inOrder(edits)) {
    result += text.slice(done, lines.offsetAt(edit.start)) + edit.text;
    done = Math.max(done, lines.offsetAt(edit.end));
  }
  return result + text.slice(done);
}

export function diffsOf({ call, session }: Request, { edits, fileOperations }: ProposedChange): FileDiff[] {
  const shown = (absolute: string) => shownPath(call, session.ok ? session.value : undefined, absolute);
  const isNew = (absolute: string) =>
    fileOperations.some((each) => each.type === "create" && each.absolute === absolute);
  const distinct = uniqueBy(inOrder(edits), (edit) => JSON.stringify(edit));
  const changed = [...groupBy(distinct, ({ absolute }) => absolute)].map(([absolute, inFile]) => {
    const path = shown(absolute);
    const read = isNew(absolute)
      ? ({ ok: true, value: new SourceFile(path, absolute, "") } as const)
      : call.snapshot.tryRead(absolute);
    if (!read.ok) return { path, edits: inFile.length, diff: `not shown: ${read.reason}` };
    const after = new SourceFile(path, absolute, applied(read.value, inFile));
    return { path, edits: inFile.length, diff: diffBetween(read.value, after) };
  });
  const operations = fileOperations.map(({ type, absolute, to }) => ({
    path: shown(absolute),
    edits: 0,
    diff: to ? `${type} the file to ${shown(to)}` : `${type} the file`,
  }));
  return [...operations, ...changed];
}

export const diffLines = ({ path, diff }: FileDiff) => [
  path,
  ...diff.split("\n").map((line) => clip(line, LONGEST_LINE)),
];
