import { packageJson } from "../workspace/package.js";
import type { SourceFile } from "../workspace/source-file.js";

const SIDE_ROLES = ["test", "vendored", "sample"] as const;
export type FileRole = "source" | (typeof SIDE_ROLES)[number];

type Rules = Record<
  (typeof SIDE_ROLES)[number] | "generatedPaths" | "generatedHeaders" | "dependencyFolders" | "prose" | "configuration",
  string[]
>;

const HEADER_CHARACTERS = 1_000;
const HEADER_LINES = 10;
/** A comment opens with punctuation in every language, which tells a marker from code that writes one. */
const COMMENT_LINE = /^\s*[/#*;%<({-]/;
const LEAST_MINIFIED_CHARACTERS = 2_000;
const MINIFIED_LINE_LENGTH = 500;

const anyOf = (patterns: readonly string[], flags?: string) => new RegExp(patterns.join("|"), flags);

/** What a file is to its project, by the rules in `grammars/file-roles.json`. */
export class FileRoles {
  private readonly rules = packageJson<Rules>("grammars", "file-roles.json");
  private readonly generatedPath = anyOf(this.rules.generatedPaths);
  private readonly generatedHeader = anyOf(this.rules.generatedHeaders, "i");
  private readonly dependency = new RegExp(`(^|/)(${this.rules.dependencyFolders.join("|")})/`);
  private readonly prose = anyOf(this.rules.prose, "i");
  private readonly configuration = anyOf(this.rules.configuration, "i");
  private readonly sideRoles = SIDE_ROLES.map((role) => ({ role, pattern: anyOf(this.rules[role]) }));

  roleOf(path: string): FileRole {
    return this.sideRoles.find(({ pattern }) => pattern.test(path))?.role ?? "source";
  }

  /** What a name in the file can be. Prose, lockfiles and recorded output only mention it. */
  contentOf(path: string): "code" | "configuration" | "prose" {
    if (this.configuration.test(path)) return this.generatedPath.test(path) ? "prose" : "configuration";
    return this.prose.test(path) ? "prose" : "code";
  }

  /** Installed packages, where no ignore file leaves them out. */
  isDependency(path: string): boolean {
    return this.dependency.test(path);
  }

  /** Why no person would want to read the file, if so. */
  machineMade({ path, text, lines }: SourceFile): "minified" | "generated" | undefined {
    if (text.length >= LEAST_MINIFIED_CHARACTERS && text.length / lines.count > MINIFIED_LINE_LENGTH) return "minified";
    const header = text.slice(0, HEADER_CHARACTERS).split("\n", HEADER_LINES);
    const isMarked = header.some((line) => COMMENT_LINE.test(line) && this.generatedHeader.test(line));
    return isMarked || this.generatedPath.test(path) ? "generated" : undefined;
  }
}
