// Parses a query or bug report into weighted terms, identifiers and stack frames.
import { groupBy } from "../model/collections.js";
import { identifiersIn, termsOfText } from "../syntax/indexing/terms.js";
import { packageJson } from "../workspace/package.js";

const LONGEST_QUESTION = 20_000;
const MAX_TERMS = 200;
const SHORT_QUERY_TERMS = 8;
const MAX_NAMES = 300;
/** A report's first line is its title, which is the most informative. */
const TITLE_WEIGHT = 2;
const WRITTEN_AS_CODE = /`([^`\n]{1,200})`|([\p{L}_]\w*)\(|\.([\p{L}_]\w*)|\b(\w+_\w+|_\w+|\w*\p{Ll}\p{Lu}\w*)/gu;
const STOP_WORDS = `a about after all also an and any are as at be because been before being but by can could did do does
  for from had has have here how i if in into is it its just like me my no not of on only or other our should so some
  such than that the their them then there these they this to too us very was we were what when where which while who why
  will with would you your`;

export interface Frame {
  path: string;
  line?: number;
  name?: string;
}

export interface Question {
  text: string;
  /** The weight of each term, by its frequency and whether it is in the title. */
  terms: Map<string, number>;
  titleTerms: Set<string>;
  /** Every identifier, with the confidence from 0 to 1 that it names code. */
  names: Map<string, number>;
  titleNames: Set<string>;
  /** How often each identifier occurs, in lower case. */
  counts: Map<string, number>;
  /** Whether it is a long text, such as a bug report, rather than a few words. */
  isReport: boolean;
  frames: Frame[];
}

export function parseQuestion(whole: string): Question {
  const text = whole.slice(0, LONGEST_QUESTION).trim();
  const [title = ""] = text.split("\n", 1);
  const titleTerms = new Set(termsOfText(title));
  const terms = termsIn(text, titleTerms);
  const repeats = groupBy(identifiersIn(text), (name) => name.toLowerCase());
  return {
    text,
    terms,
    counts: new Map([...repeats].map(([name, all]) => [name, all.length])),
    isReport: terms.size > SHORT_QUERY_TERMS,
    titleTerms,
    names: namesIn(text),
    titleNames: new Set(identifiersIn(title)),
    frames: framesIn(text),
  };
}

/** For a query of a few plain words, the terms of which every match has one. A report also brings in other units. */
export function keywordTermsOf(query: string): string[] | undefined {
  const words = identifiersIn(query);
  const isPlain = /^[\p{L}\p{N}_ ]+$/u.test(query) && words.every((word) => termsOfText(word).length > 0);
  const terms = [...new Set(termsOfText(query))];
  return isPlain && terms.length > 0 && terms.length <= SHORT_QUERY_TERMS ? terms : undefined;
}

function termsIn(text: string, titleTerms: ReadonlySet<string>): Map<string, number> {
  const stopWords = new Set(termsOfText(STOP_WORDS));
  const all = termsOfText(text);
  const telling = all.filter((term) => !stopWords.has(term));
  const counts = new Map<string, number>();
  for (const term of telling.length > 0 ? telling : all) counts.set(term, (counts.get(term) ?? 0) + 1);
  const weighted = [...counts].map(([term, times]) => {
    return [term, (1 + Math.log(times)) * (titleTerms.has(term) ? TITLE_WEIGHT : 1)] as const;
  });
  return new Map(weighted.sort((a, b) => b[1] - a[1]).slice(0, MAX_TERMS));
}

function namesIn(text: string): Map<string, number> {
  const asCode = [...text.matchAll(WRITTEN_AS_CODE)].flatMap((match) => identifiersIn(match.slice(1).join(" ")));
  const names = new Map(asCode.map((name) => [name, 1]));
  for (const word of identifiersIn(text)) if (!names.has(word)) names.set(word, 0.3);
  return new Map([...names].slice(0, MAX_NAMES));
}

/** Stack frames, and other mentions of a file and line. The first pattern that matches a line is used. */
function framesIn(text: string): Frame[] {
  const patterns = packageJson<string[]>("grammars", "stack-frames.json").map((pattern) => new RegExp(pattern));
  return text.split("\n").flatMap((row) => {
    const { path, line, name } = patterns.map((pattern) => pattern.exec(row)?.groups).find(Boolean) ?? {};
    if (path === undefined) return [];
    return [
      { path: path.replaceAll("\\", "/"), line: line ? Number(line) : undefined, name: name?.split(/[.#]/).at(-1) },
    ];
  });
}
