import type { Command } from "commander";
import { withCall } from "../../engine/call.js";
import { Engine } from "../../engine/engine.js";
import { optimiseLater } from "../../syntax/tuning.js";
import { checkUp, renderCheckup } from "../../tools/doctor.js";
import { packagePath } from "../../workspace/package.js";
import { rootsAt } from "../roots.js";
import { rootFlagsOf } from "./options.js";
import { ProgressLine, print, printJson } from "./output.js";
import { releasing } from "./signals.js";

export async function runDoctor(command: Command, format: "text" | "json"): Promise<void> {
  optimiseLater();
  const roots = rootsAt(process.cwd(), rootFlagsOf(command));
  // Outside a project, the installation can still be checked. An engine needs a root, so it gets a harmless one.
  const engine = new Engine({ roots: roots ?? [packagePath("servers")] });
  const progress = new ProgressLine();
  const checkup = await releasing(
    () => engine.dispose().finally(() => progress.clear()),
    () =>
      withCall(engine, { oneShot: true, onProgress: (step) => progress.show(step) }, (call) =>
        checkUp(call, roots !== undefined),
      ),
  );
  if (format === "json") printJson(checkup);
  else print(renderCheckup(checkup));
  if (!checkup.healthy) process.exitCode = 1;
}
