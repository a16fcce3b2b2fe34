// What the lifecycle rules need to know of a language: the `lifecycle` key of its `language.json`.

/** The languages that have their own lifecycle rules and name heuristics. `inherits` passes a dialect on. */
export type Dialect = "javascript" | "python" | "go" | "c" | "cpp" | "csharp" | "java" | "kotlin" | "swift";

export interface LifecycleRules {
  dialect?: Dialect;
  /** Whether all iterations of a loop share the same loop variables. */
  sharedLoopVariables?: boolean;
  /** The language version from which each iteration gets its own. */
  freshLoopVariablesFrom?: string;
  /** Regular expressions that find the version in the file itself, or else in the module's manifest. */
  version?: { inFile: string; inManifest: string };
  /** Whether a variable assigned in a loop's body is shared between iterations, as the loop variable is. */
  assignmentDeclares?: boolean;
  /** The top level of a file runs once for each instance of its component. */
  topLevelMounts?: boolean;
  /** By rule id, a regular expression for the comments that suppress the same warning in another linter. */
  waivers?: Record<string, string>;
  /** The function that returns only when the program ends. */
  entryFunction?: string;
}
