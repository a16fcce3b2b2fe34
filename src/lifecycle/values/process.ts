import { spell } from "../../syntax/flow-facts.js";
import type { FlowFile } from "./flow-file.js";

/** Whether a file's imports or globals show that it runs in a process, which an unhandled rejection ends. */
export function runsInProcess(file: FlowFile): boolean {
  const { imports, places } = file.flow;
  const isOfProcess = (name: string) => file.follows("processModules", name);
  if (file.language.lifecycle.topLevelMounts || imports.some(({ module }) => file.follows("pageModules", module)))
    return false;
  return (
    imports.some(({ module }) => isOfProcess(module)) ||
    places.some(
      ({ base }, place) =>
        base !== undefined && file.place(base).kind === "global" && isOfProcess(spell(file.flow, place)),
    )
  );
}
