// How each family of languages lays out its tests, and runs code without naming it. The data is `grammars/impact.json`.
import type { Languages } from "../languages/languages.js";
import { packageJson } from "../workspace/package.js";

type PatternKey =
  /** The path of a test. */
  | "testFile"
  /** The handle or decorator of a test case, which makes a test of any file in a test folder. */
  | "testHandle"
  | "testDecorator"
  /** So does a call that defines a case, or the import of a library that only a test itself uses. */
  | "testCall"
  | "testLibrary"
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
  /** The name of a method that the language or its library calls on any instance. */
  | "implicitMethod"
  /** The name of a method that runs when a subclass is defined, or in any other class's definition. */
  | "subclassHook"
  | "definitionHook"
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
  /** Code that calls or takes any value's member by a computed name. */
  | "computedMember"
  | "subclassRegistry"
  | "dynamicImport"
  /** A library that loads a project's modules by their names. */
  | "loadingFramework"
  /** A module that starts programs, and the text of a file that is one. */
  | "subprocess"
  | "program"
  /** The start of a statement that runs only in a program's first file. */
  | "mainGuard"
  /** The start of a statement that only a type checker reads. */
  | "typeOnly"
  /** An import inside a block, which runs only with that block. */
  | "innerImport"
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
  /** Types have no effect at run time. A compiler holds calls to them, or they only advise. */
  annotations?: "checked" | "advisory";
}

export type Conventions = Partial<Record<PatternKey, RegExp>> & Switches;
export type FileKind = "inert" | "documentation" | "manifest" | "asset";

const data = packageJson<{
  files: Record<FileKind, string[]>;
  languages: Record<string, Record<string, string | boolean>>;
}>("grammars", "impact.json");

const compiled = (key: string, value: string | boolean) =>
  typeof value === "string" && key !== "annotations" ? new RegExp(value, "m") : value;

export const CONVENTIONS: Readonly<Record<string, Conventions>> = Object.fromEntries(
  Object.entries(data.languages).map(([family, own]) => [
    family,
    Object.fromEntries(Object.entries(own).map(([key, value]) => [key, compiled(key, value)])),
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
