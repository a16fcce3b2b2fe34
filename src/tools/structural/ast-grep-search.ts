import type { Call } from "../../engine/call.js";
import type { Hit } from "../../model/entry.js";
import { SightlineError } from "../../model/errors.js";
import { type Result, resultWith } from "../../model/result.js";
import { clip } from "../../model/text.js";
import type { Site } from "../../outline/hits.js";
import { Dialects } from "../../search/ast-grep/dialects.js";
import { parseRules, patternsIn } from "../../search/ast-grep/rules.js";
import { Presets } from "../../search/presets.js";
import { DEFAULT_LIMIT } from "../common/paging.js";
import { GLOBS, LIMIT, OFFSET, PATHS, TEXT } from "../common/parameters.js";
import type { ArgumentsOf, Tool } from "../tool.js";
import { matchPage, namedValues } from "./match-page.js";
import { type Advice, adviseOnMiss } from "./no-match.js";
import { Searcher, type SearchMatch } from "./searcher.js";
import { fewGaps } from "./selection.js";

const LONGEST_CAPTURES = 80;
const LINE = { type: "integer", minimum: 1 } as const;

const parameters = {
  type: "object",
  properties: {
    pattern: { type: "string", description: "Code; $A is one node, $$$ any. With preset: a name" },
    rule: { type: "string", description: "ast-grep YAML" },
    preset: { type: "string", description: "event-handlers, timers, captures, shell-exec, …" },
    lang: TEXT,
    paths: PATHS,
    globs: GLOBS,
    debugOnNoMatch: { type: "boolean" },
    sourceSnippet: { type: "string" },
    sampleRange: {
      type: "object",
      properties: { startLine: LINE, endLine: LINE },
      required: ["startLine", "endLine"],
    },
    limit: LIMIT,
    offset: OFFSET,
  },
  additionalProperties: false,
} as const;

type Arguments = ArgumentsOf<typeof parameters>;
export type StructuralHit = Hit & Omit<SearchMatch, keyof Site>;

export interface AstGrepSearchResult extends Result, Pick<Advice, "suggestedDump" | "debug"> {
  hits: StructuralHit[];
  total: number;
}

export const astGrepSearch: Tool<Arguments, AstGrepSearchResult> = {
  name: "ast_grep_search",
  description: "Find code by its shape: a pattern, a rule or a preset.",
  parameters,
  empty: { hits: [], total: 0 },
  async run(args, call) {
    const { pattern, rule, preset, lang, paths, globs, limit = DEFAULT_LIMIT, offset = 0 } = args;
    checkQuestion(args);
    const dialects = new Dialects(call.engine.languages);
    const rules = rule ? await parseRules(rule) : undefined;
    const asked = rules?.[0]?.language ?? lang;
    const anyGrammar = Boolean(preset);
    // A preset can search Sightline's facts in a language that ast-grep does not support.
    const isSearchedByFacts = anyGrammar && call.engine.languages.named(asked ?? "") !== undefined;
    const language = asked && !isSearchedByFacts ? dialects.named(asked) : asked;
    const choice = { paths, globs, language, anyGrammar };
    const searcher = new Searcher(call, dialects, choice, offset + limit);
    await searcher.run(async () => {
      if (rules) return searcher.byRules(rules);
      if (!preset) return searcher.byPattern(pattern ?? "");
      const presets = await Presets.load(call.engine.languages);
      return searcher.byPreset(presets, presets.named(preset), pattern?.trim() || undefined);
    });

    const { hits, total, gaps, render } = await matchPage(call, searcher.found, offset, detailsOf);
    const patterns = rules ? rules.flatMap(({ config }) => patternsIn(config)) : [pattern ?? ""];
    const miss = { ...args, patterns, isRule: rules !== undefined, choice, groups: searcher.groups };
    const advice: Advice =
      total > 0 || preset || call.signal.aborted ? { gaps: [], remarks: [] } : await adviseOnMiss(call, dialects, miss);
    const { suggestedDump, debug } = advice;
    const result = resultWith(fewGaps([...advice.gaps, ...searcher.gaps, ...gaps]), [
      ...searcher.remarks,
      ...advice.remarks,
    ]);
    return {
      result: { ...result, hits, total, suggestedDump, debug },
      render: () => [render(), ...adviceLines(call, advice)].join("\n"),
    };
  },
};

function checkQuestion({ pattern, rule, preset }: Arguments): void {
  if (rule && (pattern || preset)) {
    throw new SightlineError(
      "bad-argument",
      `rule was given beside ${preset ? "preset" : "pattern"}`,
      "Give only one.",
    );
  }
  if (!rule && !preset && !pattern?.trim()) {
    throw new SightlineError("bad-argument", "There is nothing to search for", "Give a pattern, a rule or a preset.");
  }
}

function detailsOf({ ruleId, metavariables, captures = [] }: StructuralHit): string[] {
  return [
    ...(ruleId ? [ruleId] : []),
    ...namedValues("$", metavariables),
    ...(captures.length > 0 ? [`captures ${clip(captures.join(", "), LONGEST_CAPTURES)}`] : []),
  ];
}

function adviceLines(call: Call, { suggestedDump, debug }: Advice): string[] {
  const dump = call.toolName("ast_grep_dump");
  return [
    ...(debug?.patternTree ? ["the pattern's tree:", debug.patternTree] : []),
    ...(debug?.sourceTree ? ["the source's tree:", debug.sourceTree] : []),
    ...(dump && suggestedDump && !debug?.sourceTree
      ? [`suggestedDump: ${dump} ${JSON.stringify(suggestedDump, ["lang", "source"])}`]
      : []),
  ];
}
