// Presets are data: grammars/presets.yml names them, and a language's presets.yml says which it has, and how.
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import type { Languages } from "../languages/languages.js";
import type { Effect } from "../languages/library-model.js";
import { remember } from "../model/collections.js";
import { SightlineError } from "../model/errors.js";
import { likelyMeant } from "../model/schema.js";
import { packagePath } from "../workspace/package.js";

const PRESETS_FILE = "presets.yml";

/** The entries that pass all of the given tests. */
export interface EntryFilter {
  kinds?: string[];
  roles?: string[];
  /** It uses a variable of a function around it. */
  captures?: boolean;
  /** It does little but pass a call on. */
  wraps?: boolean;
  /** No entry around it passes too. */
  outermost?: boolean;
}

/** The calls that pass all of the given tests. */
export interface CallFilter {
  /** What a library model says that the call does with its callback. */
  effects?: Effect[];
  /** By module, the functions that it may call, under whatever name they were imported. */
  imported?: Record<string, string[]>;
  /** The callee is an async function of the same file. */
  async?: boolean;
  /** Its result is not awaited, kept or returned. */
  discarded?: boolean;
}

/** A search of Sightline's own facts, for questions in which scope or imports matter. */
export interface FactFilter {
  entries?: EntryFilter;
  calls?: CallFilter;
}

export interface PresetInfo {
  name: string;
  group: "navigation" | "audit";
  description: string;
  /** The filter for languages that do not define their own. */
  facts?: FactFilter;
  /** ast-grep rules that the rule of every language may use. */
  utils?: object;
}

/** A preset in one language. It finds what its facts find, and what its ast-grep rule finds. */
export interface Preset {
  facts?: FactFilter;
  rule?: object;
  utils?: object;
  /** Code in which it finds something. */
  matches: string[];
  /** Similar code in which it finds nothing. */
  misses: string[];
}

/** Parsing the YAML takes longer than most searches, so each engine does it once. */
const loaded = new WeakMap<Languages, Presets>();

export class Presets {
  readonly all: PresetInfo[];
  private readonly files = new Map<string, Record<string, Preset>>();

  private constructor(
    private readonly languages: Languages,
    private readonly parse: (yaml: string) => never,
  ) {
    const named: Record<string, Omit<PresetInfo, "name">> = parse(
      readFileSync(packagePath("grammars", PRESETS_FILE), "utf8"),
    );
    this.all = Object.entries(named).map(([name, info]) => ({ name, ...info }));
  }

  static async load(languages: Languages): Promise<Presets> {
    const { parse } = await import("yaml");
    return remember(loaded, languages, () => new Presets(languages, (yaml) => parse(yaml) as never));
  }

  /** Throws for an unknown name. */
  named(given: string): PresetInfo {
    const name = given.trim().toLowerCase().replaceAll("_", "-");
    const info = this.all.find((each) => each.name === name);
    if (info) return info;
    const names = this.all.map((each) => each.name);
    const meant = likelyMeant(name, names);
    const fix = meant ? `Did you mean ${meant}?` : `The presets are ${names.join(", ")}.`;
    throw new SightlineError("bad-argument", `There is no preset named ${given}`, fix);
  }

  /** A language's own preset replaces one that it inherits. */
  in(language: string, { name, facts, utils }: PresetInfo): Preset | undefined {
    const defined = this.languages.lineage(language).map((folder) => this.fileOf(folder.path)[name]);
    const preset = defined.findLast(Boolean);
    if (!preset) return undefined;
    const isUsed = ([util]: [string, unknown]) => JSON.stringify(preset.rule ?? {}).includes(`"matches":"${util}"`);
    const used = [...Object.entries(utils ?? {}).filter(isUsed), ...Object.entries(preset.utils ?? {})];
    return { facts, ...preset, utils: used.length > 0 ? Object.fromEntries(used) : undefined };
  }

  languagesWith(info: PresetInfo): string[] {
    return this.languages.names.filter((language) => this.in(language, info));
  }

  private fileOf(folder: string): Record<string, Preset> {
    const file = path.join(folder, PRESETS_FILE);
    return remember(this.files, folder, () => (existsSync(file) ? this.parse(readFileSync(file, "utf8")) : {}));
  }
}
