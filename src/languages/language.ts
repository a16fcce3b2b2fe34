import type { LibraryModel } from "./library-model.js";
import type { LifecycleRules } from "./lifecycle-rules.js";
import type { RouteModel } from "./route-model.js";

// The keys of a `language.json`. `test/languages/schema.test.ts` validates the bundled ones.

/** The few scope rules that queries cannot express. By default `locals` is `sequential`, `exports` is `all`, and the flags are off. */
export interface ScopeRules {
  /** Whether a local is visible in its whole scope, or only below its declaration. */
  locals: "hoisted" | "sequential";
  /** Whether a bare name inside a class can mean one of its members. */
  implicitSelf: boolean;
  /** A regular expression for undeclared names that are taken to be members declared in another file. */
  memberNames?: string;
  /** A regular expression for the methods by which a function value is called. */
  callMethods?: string;
  /** Whether every top-level name can be imported, or only those that a query marks. */
  exports: "all" | "declared";
  /** A regular expression for the names that count as public where `exports` is `all`. */
  publicNames?: string;
  /** Whether names from other files always need an import, so the index never guesses one. */
  importsOnly?: boolean;
  /** Whether the code directly in a class body sees the members above it by their bare names. */
  classBodyScope?: boolean;
  /** Whether definitions are found by package or namespace rather than by file. */
  packages?: boolean;
  /** Whether a function or variable may be declared apart from its definition, and is linked to it by name. */
  prototypes?: boolean;
  /** Whether functions of one name are different symbols, chosen by their arguments. */
  overloads?: boolean;
  /** Whether a type implements only the interfaces that it declares (no structural typing). */
  nominalTypes?: boolean;
  /** Whether a field or a variable may share its name with a method. */
  separateMethods?: boolean;
  /** The built-in objects whose names do not start with a capital. */
  builtinObjects?: string[];
  /** Names such as `window`, whose members are the globals. */
  globalObjects: string[];
}

/** How imports resolve to files. `strategy` picks the resolver; the other keys are its options. */
export interface ModuleRules {
  /**
   * What a specifier is:
   * - `node`: what Node and TypeScript resolve.
   * - `dotted`: a dotted path from a source folder.
   * - `folder`: a whole folder, below the module that the `manifest` names.
   * - `path`: a path from the importer, a folder above it or a source folder.
   * - `autoload`: a namespace that the `manifest` maps to a folder, with one file per name; else a `path`.
   * - `crate`: a path in a tree of `mod` declarations.
   */
  strategy: string;
  extensions?: string[];
  /** Extensions that an import may use instead of the source file's, such as `.js` for `.ts`. */
  compiledExtensions?: Record<string, string[]>;
  /** The files that an import of their folder resolves to, such as `index.ts`. */
  folderFiles?: string[];
  /** The files that are the root of a module tree, and the folders of a package in which every file is one. */
  rootFiles?: string[];
  rootFolders?: string[];
  /** The file that names a module and marks its top folder. */
  manifest?: string;
  /** Where a package usually keeps its sources. */
  sourceFolders?: string[];
  /** Suffixes of files that no other module can import, such as tests. */
  privateEndings?: string[];
  /** Regular expressions and their replacements, applied in order to turn a specifier into a path. */
  rewrites?: Record<string, string>;
  /** File paths are in lower case, whatever the case of the specifier. */
  lowerCase?: boolean;
}

export interface WasmSource {
  /** Without it, `path` is absolute. */
  package?: string;
  path: string;
  sha256: string;
}

/**
 * Replaces valid code that the grammar cannot parse with code that it can. Only the parser and the predicates see the
 * replacement. A mask is tried on files with parse errors, and kept if it reduces them. It applies to the whole file,
 * so match narrowly.
 */
export interface Mask {
  /** A regular expression. If it has a group named `masked`, only that is replaced. */
  pattern: string;
  with?: string;
  /** The character that pads `with` to the same length. By default, spaces that keep the lines. */
  fill?: string;
  /** The grammar misparses this code without reporting an error, so the mask is tried on every file. */
  misread?: boolean;
}

/** How a language's files are recognised. Extensions and names are case-insensitive. */
export interface FileRules {
  /** The longest match wins, so `.d.ts` can differ from `.ts`. */
  extensions?: string[];
  /** Whole names, in which `*` stands for any text. */
  fileNames?: string[];
  /** The programs that a shebang may name, without their version. */
  interpreters?: string[];
  /** Extensions shared with another language, each with a regular expression for text that identifies this one. */
  sharedExtensions?: Record<string, string>;
  /** A regular expression for the start of a file that has one of these extensions but is in another format. */
  foreignStart?: string;
}

export const CAPABILITIES = ["symbols", "imports", "callbacks", "captures", "retention", "presets"] as const;
export type Capabilities = Record<(typeof CAPABILITIES)[number], boolean>;

/** A `language.json`. A folder without `wasm` only holds what others inherit. */
export interface LanguageFile extends FileRules {
  /** Folders whose queries, models and rules come before this one's. */
  inherits?: string[];
  wasm?: WasmSource;
  /** The languages of the scripts inside its files. It inherits the models and rules of the first. */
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
