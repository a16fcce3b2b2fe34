import path from "node:path";
import { wildcardPattern } from "../model/text.js";
import type { FileRules } from "./language.js";

/** Detects a file's language from its name or text. If two languages claim a file, the one added later wins. */
export class Recognizer {
  private readonly byExtension = new Map<string, string>();
  private readonly byInterpreter = new Map<string, string>();
  private readonly byName = new Map<string, string>();
  private readonly namePatterns: { pattern: RegExp; language: string }[] = [];
  private readonly shared: { extension: string; pattern: RegExp; language: string }[] = [];
  private readonly foreignStarts = new Map<string | undefined, RegExp>();

  add(language: string, rules: FileRules): void {
    for (const extension of rules.extensions ?? []) this.byExtension.set(extension.toLowerCase(), language);
    for (const interpreter of rules.interpreters ?? []) this.byInterpreter.set(interpreter, language);
    if (rules.foreignStart) this.foreignStarts.set(language, new RegExp(rules.foreignStart));
    for (const name of rules.fileNames ?? []) {
      if (name.includes("*")) this.namePatterns.unshift({ pattern: wildcardPattern(name, "i"), language });
      else this.byName.set(name.toLowerCase(), language);
    }
    for (const [extension, pattern] of Object.entries(rules.sharedExtensions ?? {})) {
      this.shared.unshift({ extension: extension.toLowerCase(), pattern: new RegExp(pattern, "m"), language });
    }
  }

  byPath(file: string): string | undefined {
    const name = path.basename(file).toLowerCase();
    let language = this.byName.get(name) ?? this.namePatterns.find(({ pattern }) => pattern.test(name))?.language;
    for (let dot = name.indexOf("."); dot !== -1; dot = name.indexOf(".", dot + 1)) {
      language ??= this.byExtension.get(name.slice(dot));
    }
    return language;
  }

  byText(file: string, text: string): string | undefined {
    const ending = path.extname(file).toLowerCase();
    const claim = this.shared.find(({ extension, pattern }) => extension === ending && pattern.test(text));
    const language = claim?.language ?? this.byPath(file) ?? this.byShebang(text);
    return this.foreignStarts.get(language)?.test(text) ? undefined : language;
  }

  /** Any word may be the interpreter, because launchers such as `env -S` and `npx` come before it. */
  private byShebang(text: string): string | undefined {
    const words = /^#!(.*)/.exec(text)?.[1]?.split(/\s+/) ?? [];
    const programs = words.map((word) => path.posix.basename(word).replace(/-?[\d.]+$/, ""));
    return programs.map((program) => this.byInterpreter.get(program)).find(Boolean);
  }
}
