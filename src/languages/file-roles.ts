import { packageJson } from "../workspace/package.js";
import type { SourceFile } from "../workspace/source-file.js";

const NON_SOURCE_ROLES = ["test", "vendored", "sample"] as const;
export type FileRole = "source" | (typeof NON_SOURCE_ROLES)[number];

type Rules = Record<
  | (typeof NON_SOURCE_ROLES)[number]
  | "generatedPaths"
  | "generatedHeaders"
  | "dependencyFolders"
  | "prose"
  | "configuration",
  string[]
>;

const HEADER_CHARACTERS = 1_000;
const HEADER_LINES = 10;
/** Comments start with punctuation in every language. This tells a "generated" header from a generator's own code. */
const COMMENT_LINE = /^\s*[/#*;%<({-]/;
const MIN_MINIFIED_CHARACTERS = 2_000;
const MINIFIED_LINE_LENGTH = 500;

const anyOf = (patterns: readonly string[], flags?: string) => new RegExp(patterns.join("|"), flags);

/** Classifies files (source, test, vendored, generated and so on) by the rules in `grammars/file-roles.json`. */
export class FileRoles {
  private readonly rules = packageJson<Rules>("grammars", "file-roles.json");
  private readonly generatedPath = anyOf(this.rules.generatedPaths);
  private readonly generatedHeader = anyOf(this.rules.generatedHeaders, "i");
  private readonly dependency = new RegExp(`(^|/)(${this.rules.dependencyFolders.join("|")})/`);
  private readonly prose = anyOf(this.rules.prose, "i");
  private readonly configuration = anyOf(this.rules.configuration, "i");
  private readonly nonSourceRoles = NON_SOURCE_ROLES.map((role) => ({ role, pattern: anyOf(this.rules[role]) }));

  roleOf(path: string): FileRole {
    return this.nonSourceRoles.find(({ pattern }) => pattern.test(path))?.role ?? "source";
  }

  /**
   * Whether a name in the file can be a real use. Lockfiles and recorded output count as prose: they only mention it.
   */
  contentOf(path: string): "code" | "configuration" | "prose" {
    if (this.configuration.test(path)) return this.generatedPath.test(path) ? "prose" : "configuration";
    return this.prose.test(path) ? "prose" : "code";
  }

  /** Whether the path is in an installed package. Needed where no ignore file excludes those. */
  isDependency(path: string): boolean {
    return this.dependency.test(path);
  }

  /** Why no person would want to read the file, if so. */
  generatedKind({ path, text, lines }: SourceFile): "minified" | "generated" | undefined {
    if (text.length >= MIN_MINIFIED_CHARACTERS && text.length / lines.count > MINIFIED_LINE_LENGTH) return "minified";
    const header = text.slice(0, HEADER_CHARACTERS).split("\n", HEADER_LINES);
    const isMarked = header.some((line) => COMMENT_LINE.test(line) && this.generatedHeader.test(line));
    return isMarked || this.generatedPath.test(path) ? "generated" : undefined;
  }
}
