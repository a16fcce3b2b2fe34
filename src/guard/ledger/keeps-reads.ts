import { loadSettings } from "../../workspace/settings.js";

/** Whether the edit gate is on in a root. Nothing else needs to know what was read. */
export function keepsReads(root: string): boolean {
  return loadSettings(root, () => {}).gates?.edit !== "off";
}
