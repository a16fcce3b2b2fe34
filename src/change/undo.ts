import type { Call } from "../engine/call.js";
import { resultWith } from "../model/result.js";
import { decodeText, SourceFile } from "../workspace/source-file.js";
import type { ChangeResult } from "./apply.js";
import { diffBetween, diffOfMove } from "./diff.js";
import { reversed } from "./plan.js";
import { undoLatest } from "./writer/writer.js";

export async function undo(call: Call, dryRun = false): Promise<{ title: string; result: ChangeResult }> {
  const { fence } = call.engine.workspace;
  const { title, files, moves } = await undoLatest(fence, dryRun, call.cancelled);
  const changes = files.map(({ absolute, before, after }) => {
    const path = fence.display(absolute);
    const version = (bytes: string) => new SourceFile(path, absolute, decodeText(Buffer.from(bytes, "base64")));
    return {
      path,
      edits: 1,
      diff: before === undefined ? "delete the file" : diffBetween(version(after), version(before)),
    };
  });
  const all = [...reversed(moves).map(diffOfMove), ...changes];
  return {
    title: `undo ${title}`,
    result: { ...resultWith([]), applied: !dryRun, changes: all, handles: [], findings: [] },
  };
}
