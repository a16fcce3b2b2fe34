import { type Call, surroundingsOf } from "../../engine/call.js";
import { SightlineError } from "../../model/errors.js";
import { count } from "../../model/text.js";
import { mayMatch, searchFacts, wholeWords } from "../../outline/fact-search.js";
import { syntaxOutline } from "../../outline/outline-of.js";
import type { Dialects, FileGroup } from "../../search/ast-grep/dialects.js";
import { findMatches, type Matcher, type StructuralMatch, suppressingFiles } from "../../search/ast-grep/matches.js";
import { Refusal } from "../../search/ast-grep/program.js";
import type { Rule } from "../../search/ast-grep/rules.js";
import { FirstMatches } from "../../search/first-matches.js";
import type { FactFilter, PresetInfo, Presets } from "../../search/presets.js";
import { type Choice, OUT_OF_TIME, selectFiles, whyNoFiles } from "./selection.js";

/** Enough to keep every parser busy, and few enough that their facts are not all held at once. */
const FILES_AT_ONCE = 8;

export interface SearchMatch extends Omit<StructuralMatch, "text"> {
  text?: string;
  /** For a match that is an entry: its handle, kind and captures. */
  enclosing?: string;
  kind?: string;
  captures?: string[];
}

/** One search by pattern, rules or preset, with its matches and notes. */
export class Searcher {
  readonly found: FirstMatches<SearchMatch>;
  readonly gaps: string[] = [];
  readonly remarks: string[] = [];
  /** The groups of files that were searched, most relevant first. */
  groups: FileGroup[] = [];

  constructor(
    private readonly call: Call,
    private readonly dialects: Dialects,
    private readonly choice: Choice,
    size: number,
  ) {
    this.found = new FirstMatches(size);
  }

  /** A search that is cut short keeps what it has found. */
  async run(search: () => Promise<void>): Promise<void> {
    try {
      await search();
    } catch (error) {
      if (this.call.signal.aborted && error === this.call.signal.reason) this.gaps.push(OUT_OF_TIME);
      else if (error instanceof SightlineError && error.code === "too-large") this.gaps.push(error.message);
      else throw error;
    }
  }

  async byPattern(pattern: string): Promise<void> {
    const groups = await this.groupsIn(this.choice.language);
    const code = groups.filter(({ language }) => !this.dialects.isProse(language));
    this.groups = code.length > 0 ? code : groups;
    for (const group of this.groups) {
      await this.match(group, { pattern: this.dialects.place(pattern, group.language) });
    }
  }

  async byRules(rules: readonly Rule[]): Promise<void> {
    const suppressing = await this.suppressing();
    for (const { language, config, appliesTo } of rules) {
      const asked = language ? this.dialects.named(language) : this.choice.language;
      const groups = await this.groupsIn(asked);
      const refusals: [language: string, refusal: Refusal][] = [];
      for (const group of groups) {
        const matcher = { rule: config, suppressing, isOneOfSeveral: rules.length > 1 };
        const refusal = await this.match({ ...group, files: group.files.filter(appliesTo) }, matcher);
        if (refusal) refusals.push([group.language, refusal]);
      }
      const [first] = refusals;
      if (first && refusals.length === groups.length) throw first[1];
      if (first && (this.found.total === 0 || first[0] === asked)) {
        this.remarks.push(`the rule does not fit ${first[0]}, which was not searched: ${first[1].reason}`);
      }
    }
  }

  async byPreset(presets: Presets, info: PresetInfo, name?: string): Promise<void> {
    const groups = await this.groupsIn(this.choice.language);
    const filters = new Map<string, FactFilter>();
    let suppressing: Set<string> | undefined;
    for (const group of groups) {
      const { facts, rule, utils } = presets.in(group.language, info) ?? {};
      if (facts) for (const file of group.files) filters.set(file, facts);
      if (!rule) continue;
      suppressing ??= await this.suppressing();
      const narrowed = name ? { all: [rule, { regex: wholeWords(name) }] } : rule;
      const refusal = await this.match(group, { rule: { rule: narrowed, utils }, suppressing });
      if (refusal) throw refusal;
    }
    await this.byFacts([...filters], name);
    this.noteLanguagesWithout(presets, info, groups);
    if (name && this.found.total === 0)
      this.remarks.push(`no match has the name ${name}; leave out pattern to see all`);
  }

  private async groupsIn(language: string | undefined): Promise<FileGroup[]> {
    const choice = { ...this.choice, language };
    const { files, gaps, remarks } = await selectFiles(this.call, this.dialects, choice);
    this.gaps.push(...gaps);
    this.remarks.push(...remarks);
    if (files.size === 0 && gaps.length === 0) this.remarks.push(await whyNoFiles(this.call, this.dialects, choice));
    const groups = this.dialects.groupsOf(files, language);
    this.groups.push(...groups);
    return groups;
  }

  private suppressing(): Promise<Set<string>> {
    return suppressingFiles(this.call.engine.workspace, { paths: this.choice.paths, signal: this.call.signal });
  }

  /** Returns a rejection rather than throwing it, since another language may accept the rule. */
  private async match(group: FileGroup, matcher: Matcher): Promise<Refusal | undefined> {
    try {
      this.gaps.push(...(await findMatches(surroundingsOf(this.call), group, matcher, this.found)));
      return undefined;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return error;
    }
  }

  private async byFacts(files: readonly [string, FactFilter][], name?: string): Promise<void> {
    const damaged: string[] = [];
    for (let at = 0; at < files.length; at += FILES_AT_ONCE) {
      this.call.signal.throwIfAborted();
      this.call.progress({ message: "searching", done: at, total: files.length });
      const some = files.slice(at, at + FILES_AT_ONCE);
      await Promise.all(some.map(([path, filter]) => this.inFactsOf(path, filter, name, damaged)));
    }
    if (damaged.length > 0) {
      this.remarks.push(
        `parse errors may hide matches in ${count(damaged.length, "file")}, such as ${damaged.sort()[0]}`,
      );
    }
  }

  private async inFactsOf(path: string, filter: FactFilter, name: string | undefined, damaged: string[]) {
    const { languages } = this.call.engine;
    const file = this.call.snapshot.tryRead(path);
    if (!file.ok) return void this.gaps.push(`skipped: ${file.reason}`);
    const { text, lines } = file.value;
    const language = languages.of(file.value);
    if (!language || !mayMatch(text, filter, name)) return;
    const outline = await syntaxOutline(this.call, file.value);
    if (!outline.facts) this.gaps.push(...outline.gaps);
    else if (outline.gaps.length > 0) damaged.push(path);
    const matches = searchFacts(outline, languages.libraryOf(language), filter, name);
    this.found.add(path, matches.length, () =>
      matches.map(({ start, end, unit }) => ({
        path,
        ...lines.positionAt(start),
        endLine: lines.lineAt(end - 1),
        ...(unit && { enclosing: unit.handle, kind: unit.kind, captures: [...unit.captures] }),
      })),
    );
  }

  /** Names the languages that the preset does not cover, so that "no matches" is not misleading. */
  private noteLanguagesWithout(presets: Presets, info: PresetInfo, groups: readonly FileGroup[]): void {
    const without = [...new Set(groups.map(({ language }) => language))].filter((each) => !presets.in(each, info));
    if (groups.length > 0 && groups.every(({ language }) => without.includes(language))) {
      this.gaps.push(
        `${info.name} is not defined for ${without.join(", ")}, only for ${presets.languagesWith(info).join(", ")}`,
      );
      return;
    }
    const kindred = presets.all.filter(({ group }) => group === info.group);
    const code = without.filter(
      (language) => !this.dialects.isData(language) && kindred.some((other) => presets.in(language, other)),
    );
    if (this.found.total === 0 && code.length > 0)
      this.remarks.push(`${info.name} is not defined for ${code.join(", ")}`);
  }
}
