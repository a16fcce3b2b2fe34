import type { LibraryModel } from "./library-model.js";
import type { LifecycleRules } from "./lifecycle-rules.js";
import type { RouteModel } from "./route-model.js";

/** The few scope rules that queries cannot express. */
export interface ScopeRules {
  /** Whether a local is visible in its whole scope, or only below its declaration. */
  locals: "hoisted" | "sequential";
  /** Whether a bare name inside a class can mean one of its members. */
  implicitSelf: boolean;
  /** A regular expression for the names that are members, though declared in another file. */
  memberNames?: string;
  /** A regular expression for the methods by which a function value is called. */
  callMethods?: string;
  /** Whether every top-level name can be imported, or only those that a query marks. */
  exports: "all" | "declared";
  /** A regular expression for the names that count as public where `exports` is `all`. */
  publicNames?: string;
  /** Whether a name from another file is only ever reached by the module rules, so that none has to be guessed. */
  importsOnly?: boolean;
  /** Whether the code directly in a class body sees the members above it by their bare names. */
  classBodyScope?: boolean;
  /** Whether definitions are reached by their package or namespace, whichever file holds them. */
  packages?: boolean;
  /** Whether a function or variable may be declared apart from its definition, and is linked to it by name. */
  prototypes?: boolean;
  /** Whether functions of one name are different symbols, chosen by their arguments. */
  overloads?: boolean;
  /** Whether a type implements only what it says it does. */
  nominalTypes?: boolean;
  /** Whether a field or a variable may share its name with a method. */
  separateMethods?: boolean;
  /** The built-in objects whose names do not start with a capital. */
  builtinObjects?: string[];
  /** Names whose members are the globals themselves. */
  globalObjects: string[];
}

/** How imports lead to files. `strategy` picks the code; the other keys are its options. */
export interface ModuleRules {
  strategy: string;
  extensions?: string[];
  /** Endings that an import may name in place of the source file's own. */
  compiledExtensions?: Record<string, string[]>;
  /** The files that stand for their folder. */
  folderFiles?: string[];
  /** The files at which a tree of modules starts, and the folders of a package in which each file starts one. */
  rootFiles?: string[];
  rootFolders?: string[];
  /** The file that names a module and marks its top folder. */
  manifest?: string;
  /** Where a package usually keeps its sources. */
  sourceFolders?: string[];
  /** Endings of the files that no other module can import, such as tests. */
  privateEndings?: string[];
  /** Regular expressions and their replacements, which in turn make a path of a specifier. */
  rewrites?: Record<string, string>;
  /** Paths are in lower case, whatever the specifier's. */
  lowerCase?: boolean;
}

export interface WasmSource {
  /** Without it, `path` is absolute. */
  package?: string;
  path: string;
  sha256: string;
}

/** Respells, for the parser alone, valid code that the grammar does not know. */
export interface Mask {
  /** A regular expression. If it has a group named `masked`, only that is replaced. */
  pattern: string;
  with?: string;
  /** The character that pads `with` to the same length. By default, spaces that keep the lines. */
  fill?: string;
  /** The grammar reads this code wrongly and reports no error. */
  misread?: boolean;
}

/** How a language's files are known. Endings and names match in any letter case. */
export interface FileRules {
  /** The longest one that fits wins, so `.d.ts` can differ from `.ts`. */
  extensions?: string[];
  /** Whole names, in which `*` stands for any text. */
  fileNames?: string[];
  /** The programs that a shebang may name, without their version. */
  interpreters?: string[];
  /** Another language's endings, each with a regular expression for the text that makes a file this one's. */
  sharedExtensions?: Record<string, string>;
  /** A regular expression for the start of a file that has one of its endings, and is of another format. */
  foreignStart?: string;
}

export const CAPABILITIES = ["symbols", "imports", "callbacks", "captures", "retention", "presets"] as const;
export type Capabilities = Record<(typeof CAPABILITIES)[number], boolean>;

/** A `language.json`. A folder without `wasm` only holds what others inherit. */
export interface LanguageFile extends FileRules {
  /** Folders whose queries, models and rules come before this one's. */
  inherits?: string[];
  wasm?: WasmSource;
  /** The languages of the scripts inside its files. The first one lends its models and rules. */
  embeds?: string[];
  masks?: Mask[];
  /** A regular expression, in any letter case, for the keys whose values are secrets. */
  sensitiveKeys?: string;
  scopes?: Partial<ScopeRules>;
  modules?: ModuleRules;
  lifecycle?: LifecycleRules;
}

/** A language with all that it inherits. Plain data, so that it can be sent to a worker. */
export interface Language {
  name: string;
  wasm: WasmSource;
  guests: Language[];
  masks: Mask[];
  sensitiveKeys?: string;
  scopes: ScopeRules;
  modules?: ModuleRules;
  lifecycle: LifecycleRules;
  query: string;
  models: LibraryModel[];
  routes: RouteModel[];
}
