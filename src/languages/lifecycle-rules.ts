// What the lifecycle rules need to know of a language: the `lifecycle` key of its `language.json`.

/** The languages that have rules and name guesses of their own. One that inherits from another shares its dialect. */
export type Dialect = "javascript" | "python" | "go" | "c" | "cpp" | "csharp" | "java" | "kotlin" | "swift";

export interface LifecycleRules {
  dialect?: Dialect;
  /** Whether a loop's own variables are the same ones in every round. */
  sharedLoopVariables?: boolean;
  /** The language version from which they no longer are. */
  freshLoopVariablesFrom?: string;
  /** Regular expressions that find the version in the file itself, or else in the module's manifest. */
  version?: { inFile: string; inManifest: string };
  /** Whether a variable that a loop's body assigns counts as the loop's own. */
  assignmentDeclares?: boolean;
  /** The top level of a file runs once for each instance of its component. */
  topLevelMounts?: boolean;
  /** For a rule, a regular expression for the comments that silence another linter's form of it. */
  waivers?: Record<string, string>;
  /** The function that returns only when the program ends. */
  entryFunction?: string;
}
