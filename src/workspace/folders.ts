// Apart from the settings, so that a hook finds its ledger without loading them.
import path from "node:path";
import envPaths from "env-paths";

const platformFolders = () => envPaths("sightline", { suffix: "" });

export function configFolder(): string {
  return path.resolve(process.env.SIGHTLINE_CONFIG_DIR || platformFolders().config);
}

export function cacheFolder(): string {
  return path.resolve(process.env.SIGHTLINE_CACHE_DIR || platformFolders().cache);
}
