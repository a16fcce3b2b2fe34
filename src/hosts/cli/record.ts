// Tests need the shell's environment, so this command never goes through the shared engine.
import path from "node:path";
import type { Command } from "commander";
import { Engine } from "../../engine/engine.js";
import { type RecordResult, recordRuns } from "../../impact/runs/record.js";
import { deleteRecording } from "../../impact/runs/recording.js";
import { someOf } from "../../index/view.js";
import { groupBy } from "../../model/collections.js";
import { SightlineError } from "../../model/errors.js";
import { count } from "../../model/text.js";
import { canonicalPath } from "../../workspace/paths.js";
import { withOneShot } from "./one-shot.js";
import { ProgressLine, print, printJson } from "./output.js";
import { releasing } from "./signals.js";

export function runRecord(paths: readonly string[], deletes: boolean, command: Command, format: "text" | "json") {
  if (deletes && paths.length > 0)
    throw new SightlineError("bad-argument", "--delete takes no paths", "Leave one out.");
  return withOneShot(command, {}, async ({ root, roots, typedPath }) => {
    if (deletes) {
      deleteRecording(root);
      return format === "json" ? printJson({ recorded: [], kept: [], skipped: [] }) : print("no runs are recorded now");
    }
    const fromRoot = (given: string) =>
      path.relative(root, canonicalPath(path.resolve(root, typedPath(given)))).replaceAll(path.sep, "/") || ".";
    const [engine, progress] = [new Engine({ roots }), new ProgressLine()];
    const stop = new AbortController();
    const release = () => {
      stop.abort();
      return engine.dispose().finally(() => progress.clear());
    };
    const result = await releasing(release, () =>
      recordRuns(engine, paths.map(fromRoot), { signal: stop.signal, onProgress: (step) => progress.show(step) }),
    );
    if (format === "json") printJson(result);
    else print(render(result));
    if (result.recorded.length + result.kept.length === 0) process.exitCode = 1;
  });
}

function render({ recorded, kept, skipped }: RecordResult): string {
  return [
    `recorded ${count(recorded.length, "test file")}${kept.length > 0 ? `; ${kept.length} still current` : ""}`,
    ...[...groupBy(skipped, ({ reason }) => reason)].map(
      ([reason, tests]) => `skipped ${someOf(tests.map((test) => test.path))}, since ${reason}`,
    ),
  ].join("\n");
}
