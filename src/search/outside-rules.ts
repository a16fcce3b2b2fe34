// The ignore rules in places that the watcher does not see: above a root, in `.git`, and in the home folder.
import { readFileSync, statSync } from "node:fs";
import path from "node:path";
import { unlessRefused } from "../model/errors.js";
import { homeFolder } from "../workspace/folders.js";

export const IGNORE_FILES = [".gitignore", ".ignore", ".rgignore"];

/** Differs after any of those files has changed. */
export function outsideRulesStamp(roots: readonly string[]): string {
  const files = [...globalRuleFiles(), ...roots.flatMap(ruleFilesAround)];
  return files.map((file) => statOf(file)?.ctimeMs).join();
}

function globalRuleFiles(): string[] {
  const home = homeFolder();
  const gitFolder = path.join(process.env.XDG_CONFIG_HOME || path.join(home, ".config"), "git");
  const configs = [path.join(home, ".gitconfig"), path.join(gitFolder, "config")];
  const named = configs.flatMap((config) => /^\s*excludesfile\s*=\s*"?(.+?)"?\s*$/im.exec(textOf(config))?.[1] ?? []);
  return [...configs, path.join(gitFolder, "ignore"), ...named.map((file) => file.replace(/^~/, () => home))];
}

function ruleFilesAround(root: string): string[] {
  const files: string[] = [];
  for (let folder = root; ; folder = path.dirname(folder)) {
    if (folder !== root) files.push(...IGNORE_FILES.map((name) => path.join(folder, name)));
    const marker = path.join(folder, ".git");
    if (statOf(marker)) {
      // A worktree's marker is a file, and it shares the excludes of the main checkout.
      const own = path.resolve(folder, /^gitdir: (.+)/.exec(textOf(marker))?.[1]?.trim() ?? marker);
      const shared = path.resolve(own, textOf(path.join(own, "commondir")).trim());
      return [...files, path.join(own, "index"), path.join(shared, "info", "exclude")];
    }
    if (folder === path.dirname(folder)) return files;
  }
}

/** A file that we cannot read is unreadable for ripgrep too. */
const statOf = (file: string) => unlessRefused(() => statSync(file, { throwIfNoEntry: false }));

/** Empty for a file that is missing or unreadable. */
export function textOf(file: string): string {
  return (statOf(file)?.isFile() && unlessRefused(() => readFileSync(file, "utf8"))) || "";
}
