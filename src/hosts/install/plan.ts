import { existsSync } from "node:fs";
import { itemAt } from "../../model/collections.js";
import { type ConfigEdit, ConfigFile } from "./config-file.js";
import { createdIn, recordCreated } from "./created.js";
import { valueAt } from "./format.js";
import type { Host } from "./hosts.js";

export interface FilePlan {
  file: string;
  /** Empty where the file is as it should be. */
  edits: ConfigEdit[];
  apply(): void;
}

export function planInstall(host: Host): FilePlan[] {
  const configs = existingConfigs(host);
  const config =
    configs.find((each) => host.uninstall(each).length > 0) ??
    configs[0] ??
    new ConfigFile(itemAt(host.files, host.files.length - 1));
  const edits = host.install(config);
  const text = config.edited(edits);
  const apply = () => {
    config.write(text);
    if (valueAt(config.value, [host.section]) === undefined)
      recordCreated(config.path, config.exists ? "section" : "file");
  };
  return [{ file: config.path, edits, apply }];
}

export function planUninstall(host: Host): FilePlan[] {
  return existingConfigs(host).map((config) => {
    const edits = host.uninstall(config);
    const created = createdIn(config.path);
    const withoutEntry = config.edited(edits);
    // The user may have put a comment, or other entries, into what was made.
    const isEmptied = new RegExp(`"${host.section}":\\s*(\\{\\}|\\[\\])`).test(withoutEntry);
    const isOnlyOurs = Object.keys(valueAt(config.value, [host.section]) ?? {}).length === edits.length;
    const text = created && isEmptied && isOnlyOurs ? config.edited([{ keys: [host.section] }]) : withoutEntry;
    const apply = () => {
      if (created === "file" && /^(\{\})?$/.test(text.trim())) config.delete();
      else config.write(text);
      recordCreated(config.path);
    };
    return { file: config.path, edits, apply };
  });
}

const existingConfigs = ({ files }: Host) =>
  files.filter((file) => existsSync(file)).map((file) => new ConfigFile(file));
