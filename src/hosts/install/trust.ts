// Edits the user's `trust` setting. Only the command line leads here, so no tool call can grant trust.

import { canonicalPath } from "../../workspace/paths.js";
import { realRoot } from "../../workspace/root.js";
import { userSettingsFile } from "../../workspace/settings.js";
import { isWithin } from "../../workspace/within.js";
import { ConfigFile } from "./config-file.js";

export interface TrustChange {
  folder: string;
  settings: string;
  changed: boolean;
  /** The entries through which the folder is trusted after the change. */
  trustedThrough: string[];
}

export function trust(given: string): TrustChange {
  const folder = realRoot(given);
  const { config, entries } = trustSetting();
  const covering = entries.flatMap(({ real }) => (isWithin(real, folder) ? real : []));
  const changed = !covering.includes(folder);
  if (changed) config.write(config.edited([{ keys: ["trust", config.list(["trust"]).length], value: folder }]));
  return { folder, settings: config.path, changed, trustedThrough: changed ? [...covering, folder] : covering };
}

/** Also takes back the trust in the folders below it. The folder need not exist any more. */
export function untrust(given: string): TrustChange {
  const folder = canonicalPath(given);
  const { config, entries } = trustSetting();
  const edits = entries.filter(({ real }) => isWithin(folder, real)).map(({ index }) => ({ keys: ["trust", index] }));
  if (edits.length > 0) config.write(config.edited(edits.reverse()));
  const trustedThrough = entries.flatMap(({ real }) => (real !== folder && isWithin(real, folder) ? real : []));
  return { folder, settings: config.path, changed: edits.length > 0, trustedThrough };
}

function trustSetting() {
  const config = new ConfigFile(userSettingsFile());
  const entries = config
    .list(["trust"])
    .flatMap((entry, index) => (typeof entry === "string" ? { index, real: canonicalPath(entry) } : []));
  return { config, entries };
}
