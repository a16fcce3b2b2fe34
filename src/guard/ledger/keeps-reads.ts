import { loadSettings } from "../../workspace/settings.js";

/** Whether the edit gate is on in a root. If not, reads need not be recorded. */
export function keepsReads(root: string): boolean {
  return loadSettings(root, () => {}).gates?.edit !== "off";
}
