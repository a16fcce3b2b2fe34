// pi's own write and edit, run against memory, so that the gates judge exactly what pi would save.
import { constants } from "node:fs";
import { access, readFile } from "node:fs/promises";
import type { EditToolInput, WriteToolInput } from "@earendil-works/pi-coding-agent";
import type { Outcome } from "../../model/result.js";
import type { PiModules } from "./modules.js";

export interface Written {
  path: string;
  text: string;
}

export type FileCall = { toolName: "write"; input: WriteToolInput } | { toolName: "edit"; input: EditToolInput };

/** Fails where pi will, as for text that is not found. `planned` gives a file's text where that is not on disk yet. */
export async function runInMemory(
  { agent }: PiModules,
  cwd: string,
  call: FileCall,
  planned: (path: string) => string | undefined,
): Promise<Outcome<Written>> {
  let outcome: Outcome<Written> = { ok: false, reason: "nothing was written" };
  const operations = {
    mkdir: async () => {},
    access: async (path: string) => (planned(path) === undefined ? access(path, constants.W_OK) : undefined),
    async readFile(path: string) {
      const text = planned(path);
      return text === undefined ? readFile(path) : Buffer.from(text);
    },
    async writeFile(path: string, text: string) {
      outcome = { ok: true, value: { path, text } };
    },
  };
  const run =
    call.toolName === "write"
      ? agent.createWriteTool(cwd, { operations }).execute("gate", call.input)
      : agent.createEditTool(cwd, { operations }).execute("gate", call.input);
  return run.then(
    () => outcome,
    (error) => ({ ok: false, reason: String(error) }),
  );
}
