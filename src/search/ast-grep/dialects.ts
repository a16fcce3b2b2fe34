// Which files ast-grep can search, and as what. The table is grammars/ast-grep.json.
import path from "node:path";
import type { Languages } from "../../languages/languages.js";
import { append, itemAt, remember } from "../../model/collections.js";
import { SightlineError } from "../../model/errors.js";
import { likelyMeant } from "../../model/schema.js";
import { packageJson } from "../../workspace/package.js";

/** A pattern that parses correctly only inside `context`, in place of the `%`. */
interface Fragment {
  when: string;
  context: string;
  selector: string;
}

interface Dialect {
  aliases?: string[];
  /** Endings beyond those of Sightline's grammar of the same name. */
  extensions?: string[];
  /** The parser of another language, for one that ast-grep lacks. */
  parser?: string;
  /** Further languages that a search for this one takes in. */
  includes?: string[];
  /** Languages that ast-grep finds inside its files. */
  embeds?: string[];
  /** A data or prose format, in which almost any pattern parses and most matches are accidental. */
  isData?: boolean;
  /** A rule for its top-level entries, where ast-grep has no outline of it. */
  entries?: object;
  /** Its parser sees only punctuation, so a pattern meant for code matches unrelated sentences. */
  isProse?: boolean;
  fragments?: Fragment[];
  fragmentsOf?: string;
}

/** Files that one run of ast-grep can take. */
export interface FileGroup {
  /** The language of the pattern or rule. */
  language: string;
  /** The parser of the files. It differs where they only embed the language. */
  parser: string;
  files: string[];
}

/** A pattern as ast-grep must be given it. */
export interface PlacedPattern {
  context: string;
  selector?: string;
}

export class Dialects {
  private readonly table = new Map(Object.entries(packageJson<Record<string, Dialect>>("grammars", "ast-grep.json")));
  private readonly byExtension = new Map<string, string[]>();

  constructor(private readonly languages: Languages) {
    for (const [name, { extensions = [] }] of this.table) {
      for (const extension of extensions) append(this.byExtension, extension, name);
    }
  }

  /** The usual name of a language that is given by an alias or a file ending. */
  canonical(given: string): string {
    const name = given.trim().toLowerCase().replace(/^\./, "");
    const byAlias = [...this.table].find(([own, { aliases }]) => own === name || aliases?.includes(name));
    return byAlias?.[0] ?? this.ofFile(`file.${name}`) ?? name;
  }

  /** Throws for a language that ast-grep does not take. */
  named(given: string): string {
    const name = this.canonical(given);
    if (this.table.has(name)) return name;
    const names = [...this.table.keys()];
    const meant = likelyMeant(name, names);
    const otherwise = meant ? `Did you mean ${meant}?` : `It takes ${names.join(", ")}.`;
    const fix = this.languages.names.includes(name) ? "Search it with a tree-sitter query." : otherwise;
    throw new SightlineError("bad-argument", `ast-grep has no language ${given}`, fix);
  }

  has(language: string): boolean {
    return this.table.has(language);
  }

  parserOf(language: string): string {
    return this.table.get(language)?.parser ?? language;
  }

  /** An ending that several languages share goes to the one asked for. */
  ofFile(file: string, asked?: string): string | undefined {
    const byEnding = this.byExtension.get(path.extname(file).toLowerCase()) ?? [];
    if (asked && byEnding.includes(asked)) return asked;
    const own = this.languages.forPath(file)?.name;
    return own && this.table.has(own) ? own : byEnding[0];
  }

  /** The languages in which a file of `language` is searched, when the caller asked for `asked` or for any. */
  searchedAs(language: string, asked?: string): string[] {
    const all = [this.parserOf(language), ...(this.table.get(language)?.embeds ?? [])];
    if (asked === undefined || asked === language) return all;
    const family = [asked, ...(this.table.get(asked)?.includes ?? [])];
    return all.filter((each) => family.includes(each));
  }

  /** Groups files, given with their languages, into runs of ast-grep. The most likely language comes first. */
  groupsOf(files: ReadonlyMap<string, string>, asked?: string): FileGroup[] {
    const groups = new Map<string, FileGroup>();
    for (const [file, own] of files) {
      const parser = this.parserOf(own);
      for (const language of this.searchedAs(own, asked)) {
        remember(groups, `${language} in ${parser}`, () => ({ language, parser, files: [] })).files.push(file);
      }
    }
    const isAside = ({ parser }: FileGroup) => Number(this.isData(parser));
    return [...groups.values()].sort((a, b) => isAside(a) - isAside(b) || b.files.length - a.files.length);
  }

  entryRuleOf(language: string): object | undefined {
    return this.table.get(language)?.entries;
  }

  isProse(language: string): boolean {
    return this.table.get(language)?.isProse ?? false;
  }

  isData(language: string): boolean {
    return this.table.get(language)?.isData ?? false;
  }

  place(pattern: string, language: string): PlacedPattern {
    const { fragments = [] } = this.table.get(this.table.get(language)?.fragmentsOf ?? language) ?? {};
    const code = pattern.trim();
    const fragment = fragments.find(({ when }) => new RegExp(when, "s").test(code));
    if (!fragment) return { context: pattern };
    const around = fragment.context.split("%");
    const context = itemAt(around, 0) + code.replace(/;$/, "") + itemAt(around, 1);
    return { context, selector: fragment.selector };
  }
}
