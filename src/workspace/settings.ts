import { existsSync, realpathSync } from "node:fs";
import path from "node:path";
import { Fence } from "./fence.js";
import { configFolder, PROJECT_SETTINGS_FILE } from "./folders.js";
import { type OnBadSettings, readSettings, refuse } from "./settings-file.js";
import {
  DEFAULT_LIMITS,
  type Limits,
  PROJECT_SETTINGS_SCHEMA,
  type ProjectSettings,
  USER_SETTINGS_SCHEMA,
  type UserSettings,
} from "./settings-schema.js";

/** Half of `setTimeout`'s maximum, since some callers add to a limit. */
const LONGEST_TIME_MS = 2 ** 30;
const STRICTNESS: readonly unknown[] = [false, true, "off", "warn", "block"];
const GATE_LIMITS = ["gateMs", "callMs", "parseMs", "fileBytes", "indexFiles"] as const;

type Gates = NonNullable<ProjectSettings["gates"]>;

/** The user's settings merged with the project's. */
export interface Settings extends Omit<UserSettings, "limits"> {
  ignore: string[];
  include: string[];
  deny: string[];
  limits: Limits;
}

export function userSettingsFile(): string {
  return path.join(configFolder(), "settings.json");
}

export function loadUserSettings(onProblem?: OnBadSettings): UserSettings {
  return readSettings<UserSettings>(userSettingsFile(), USER_SETTINGS_SCHEMA, onProblem);
}

/** Throws if a settings file is invalid, unless `onProblem` is given. */
export function loadSettings(root: string, onProblem?: OnBadSettings): Settings {
  const user = loadUserSettings(onProblem);
  const project = loadProjectSettings(root, onProblem);
  return {
    ...user,
    ignore: [...(user.ignore ?? []), ...(project.ignore ?? [])],
    include: [...(user.include ?? []), ...(project.include ?? [])],
    deny: [...(user.deny ?? []), ...(project.deny ?? []).filter((glob) => !glob.startsWith("!"))],
    models: [...(user.models ?? []), ...(project.models ?? [])],
    rules: { ...user.rules, ...project.rules },
    gates: stricterGates(user.gates, project.gates),
    limits: capTimeLimits(limitsOf(user, project)),
  };
}

/** A project can tighten a gate that the user has set, and never loosen it. */
function stricterGates(user: Gates = {}, project: Gates = {}): Gates {
  const strictness = (mode: unknown) => STRICTNESS.indexOf(mode);
  const tighter = Object.entries(project).filter(
    ([gate, mode]) => strictness(mode) > strictness(Reflect.get(user, gate)),
  );
  return { ...user, ...Object.fromEntries(tighter) };
}

/** A project cannot lower the limits that such a gate depends on, since that would disable the gate too. */
function limitsOf(user: UserSettings, project: ProjectSettings): Limits {
  const own = { ...DEFAULT_LIMITS, ...user.limits };
  const limits = { ...own, ...project.limits };
  if (Object.values(user.gates ?? {}).some((mode) => mode && mode !== "off")) {
    for (const name of GATE_LIMITS) limits[name] = Math.max(own[name], limits[name]);
  }
  return limits;
}

/** Caps time limits. A huge value is meant as "never", but `setTimeout` would overflow and fire at once. */
function capTimeLimits(limits: Limits): Limits {
  const times = Object.entries(limits).filter(([name]) => name.endsWith("Ms"));
  return { ...limits, ...Object.fromEntries(times.map(([name, ms]) => [name, Math.min(ms, LONGEST_TIME_MS)])) };
}

function loadProjectSettings(root: string, onProblem?: OnBadSettings): ProjectSettings {
  const file = path.join(root, PROJECT_SETTINGS_FILE);
  // If this were a link to a forbidden file, a parse error could quote that file.
  if (existsSync(file) && !new Fence([root]).allows(realpathSync.native(file))) {
    (onProblem ?? refuse)(`${file}: it is a link to a file that may not be read`);
    return {};
  }
  return readSettings<ProjectSettings>(file, PROJECT_SETTINGS_SCHEMA, onProblem);
}
