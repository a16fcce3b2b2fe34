import { messageOf, SightlineError } from "../../model/errors.js";
import { globTest } from "../../workspace/globs.js";

/** The keys of a rule file that bear on matching. Fixes, messages and severities mean nothing to a search. */
const MATCHING_KEYS = ["id", "rule", "constraints", "utils", "transform", "rewriters"];
const FILE_KEYS = ["language", "files", "ignores", "fix", "message", "note", "severity", "url", "metadata", "labels"];

type Mapping = Record<string, unknown>;

export interface Rule {
  /** As the rule spells it. */
  language?: string;
  /** What ast-grep is given, but for the language. */
  config: object;
  /** By its `files` and `ignores`. */
  appliesTo(path: string): boolean;
}

const isMapping = (value: unknown): value is Mapping =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** The rules of a YAML text. One may lack its id and language, or be only what stands under `rule`. */
export async function parseRules(yaml: string): Promise<Rule[]> {
  const values = (await documentsIn(yaml)).filter((value) => value !== null);
  if (values.length === 0 || !values.every(isMapping)) {
    const fix = 'Write one such as "kind: call_expression", or give plain code as pattern.';
    throw new SightlineError("bad-argument", "The rule is not a YAML mapping", fix);
  }
  return values.map(ruleOf);
}

async function documentsIn(yaml: string): Promise<unknown[]> {
  const { parseAllDocuments } = await import("yaml");
  try {
    return parseAllDocuments(yaml).map((document) => {
      if (document.errors[0]) throw document.errors[0];
      // This can throw too: YAML reads the pattern `*$POINTER` as an undefined alias.
      return document.toJS();
    });
  } catch (error) {
    const problem = `The rule is not YAML: ${messageOf(error).replace(/:?\n.*/s, "")}`;
    throw new SightlineError("bad-argument", problem, 'Quote any pattern that holds ": " or starts with a symbol.');
  }
}

function ruleOf(mapping: Mapping, index: number): Rule {
  const entries = Object.entries(mapping).filter(([key]) => !FILE_KEYS.includes(key));
  const matching = Object.fromEntries(entries.filter(([key]) => MATCHING_KEYS.includes(key)));
  const loose = Object.fromEntries(entries.filter(([key]) => !MATCHING_KEYS.includes(key)));
  const [stray] = Object.keys(loose);
  if (stray && "rule" in matching) {
    throw new SightlineError("bad-argument", `The rule has "${stray}" beside "rule"`, 'Indent it under "rule".');
  }
  const globs = (key: string) => [mapping[key] ?? []].flat().map(String);
  return {
    language: mapping.language === undefined ? undefined : String(mapping.language),
    config: { rule: loose, ...matching, id: String(mapping.id ?? `rule-${index + 1}`) },
    appliesTo: globTest([...globs("files"), ...globs("ignores").map((glob) => `!${glob}`)]),
  };
}

/** The plain patterns anywhere in a rule. */
export function patternsIn(config: unknown): string[] {
  if (typeof config !== "object" || config === null) return [];
  return Object.entries(config).flatMap(([key, value]) =>
    key === "pattern" && typeof value === "string" ? [value] : patternsIn(value),
  );
}
