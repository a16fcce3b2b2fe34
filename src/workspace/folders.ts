// Kept apart from the settings and free of package imports, because hooks load this and must start fast.
import { path } from "./builtins.js";

const NAME = "sightline";
export const PROJECT_SETTINGS_FILE = ".sightline.json";

export const homeFolder = (): string => process.getBuiltinModule("node:os").homedir();

export function configFolder(): string {
  return path.resolve(process.env.SIGHTLINE_CONFIG_DIR || platformFolders().config);
}

export function cacheFolder(): string {
  return path.resolve(process.env.SIGHTLINE_CACHE_DIR || platformFolders().cache);
}

function platformFolders(): { config: string; cache: string } {
  const { env, platform } = process;
  const under = (base: string | undefined, inHome: string) => path.join(base || path.join(homeFolder(), inHome), NAME);
  if (platform === "darwin") return { config: under("", "Library/Preferences"), cache: under("", "Library/Caches") };
  if (platform !== "win32") {
    return { config: under(env.XDG_CONFIG_HOME, ".config"), cache: under(env.XDG_CACHE_HOME, ".cache") };
  }
  return {
    config: path.join(under(env.APPDATA, "AppData/Roaming"), "Config"),
    cache: path.join(under(env.LOCALAPPDATA, "AppData/Local"), "Cache"),
  };
}
