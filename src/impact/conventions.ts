// How each family of languages lays out its tests, and runs code without naming it. The data is `grammars/impact.json`.
import type { Languages } from "../languages/languages.js";
import { packageJson } from "../workspace/package.js";

type PatternKey =
  /** The path of a test. */
  | "testFile"
  /** The handle or decorator of a test case, which makes a test of any file in a test folder. */
  | "testHandle"
  | "testDecorator"
  /** The path of a file that runs before each test, or each module, below its folder. */
  | "folderSetup"
  | "packageFile"
  /** The name of a function that runs once its file is loaded. */
  | "runAtLoad"
  /** The name of a module's function that supplies the names which the module lacks. */
  | "missingNameHook"
  /** A library's base type that calls none of a subtype's other methods. */
  | "inertBase"
  /** The decorator of a function that tests ask for by a parameter's name. */
  | "fixture"
  /** The name of a method that the language or its library calls on any instance, or on any subclass. */
  | "implicitMethod"
  | "subclassHook"
  /** A decorator that hands its function to no one. */
  | "plainDecorator"
  /** The text before a type's name where nothing is made of it. */
  | "typeTest"
  /** The text before a module's name where all of its members are taken. */
  | "enumeration"
  /** The end of a call that runs its callback at once. */
  | "immediateCall"
  /** Code that calls a method by a computed name, that finds subclasses, or that loads a computed module. */
  | "reflection"
  | "subclassRegistry"
  | "dynamicImport"
  /** A module that starts programs, and the text of a file that is one. */
  | "subprocess"
  | "program"
  /** The start of a statement that runs only in a program's first file. */
  | "mainGuard"
  /** A library's base type that makes an instance for each declared field. */
  | "modelBase"
  /** The path of a file that compiled code calls, as JSX does its runtime, and that of such code. */
  | "compilerRuntime"
  | "compiledCode"
  /** A comment that a tool acts on. */
  | "directive";

interface Switches {
  /** Tests stand in the files that they test. */
  inlineTests?: boolean;
  /** Declaring something of a type may make an instance, so every mention counts. */
  typesAreMade?: boolean;
  /** Single and double quotes mean the same. */
  alikeQuotes?: boolean;
}

export type Conventions = Partial<Record<PatternKey, RegExp>> & Switches;
export type FileKind = "inert" | "documentation" | "manifest" | "asset";

const data = packageJson<{
  files: Record<FileKind, string[]>;
  languages: Record<string, Record<string, string | boolean>>;
}>("grammars", "impact.json");

const compiled = (value: string | boolean) => (typeof value === "string" ? new RegExp(value, "m") : value);

export const CONVENTIONS: Readonly<Record<string, Conventions>> = Object.fromEntries(
  Object.entries(data.languages).map(([family, own]) => [
    family,
    Object.fromEntries(Object.entries(own).map(([key, value]) => [key, compiled(value)])),
  ]),
);

export function conventionsOf(languages: Languages, language: string): Conventions {
  return CONVENTIONS[languages.familyOf(language)] ?? CONVENTIONS.default ?? {};
}

const FILE_KINDS = Object.entries(data.files).map(([kind, patterns]) => ({
  kind: kind as FileKind,
  pattern: new RegExp(patterns.join("|")),
}));

export const kindOfFile = (path: string): FileKind | undefined =>
  FILE_KINDS.find(({ pattern }) => pattern.test(path))?.kind;
