// Kept apart from the other ways to find a root, since it loads the settings' schema.
import { existsSync } from "node:fs";
import { SightlineError } from "../model/errors.js";
import { loadUserSettings } from "../workspace/settings.js";

/** The last resort: the user's `roots` setting. Throws if there is none. */
export function rootsFromSettings(folder: string): string[] {
  const roots = loadUserSettings().roots?.filter((root) => existsSync(root)) ?? [];
  if (roots.length > 0) return roots;
  const fix = "Give an absolute path inside a project, or name the folder with --root.";
  throw new SightlineError("no-root", `${folder} is in no project: it has no .git or manifest above it`, fix);
}
