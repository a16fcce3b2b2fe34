// Computes the ranking signals of each candidate definition. Each runs from 0 to about 1.
import { parse } from "node:path/posix";
import type { Definition } from "../index/reader.js";
import type { IndexView } from "../index/view.js";
import { remember } from "../model/collections.js";
import { stepsOf } from "../outline/lookup/steps.js";
import { bareName } from "../resolve/linked-files.js";
import { splitHandle } from "../syntax/handles.js";
import { keyOfName, termsOfText } from "../syntax/indexing/terms.js";
import type { Question } from "./question.js";
import type { TextScores } from "./text-scores.js";
import { logScale, type Signals } from "./weights.js";

/** A report with at most this many identifiers is little more than an error and its location. */
const SHORT_REPORT_NAMES = 20;
const VERB = /^_*\p{Ll}+(_\p{Ll}+)*_?$/u;

export interface Evidence {
  view: IndexView;
  question: Question;
  scores: TextScores;
  /** The units that the question's stack frames point to. */
  framed: ReadonlyMap<number, number>;
  changes: ReadonlyMap<string, number>;
}

export function signalsOf(candidates: readonly Definition[], evidence: Evidence): Signals[] {
  const { view, question, scores, framed, changes } = evidence;
  const best = (scoreOf: (candidate: Definition) => number | undefined) =>
    candidates.reduce((most, candidate) => Math.max(most, scoreOf(candidate) ?? 0), Number.MIN_VALUE);
  const inSource = (candidate: Definition) => view.roles.roleOf(candidate.path) === "source";
  const bestText = best((each) => (scores.byUnit.get(each.id) ?? 0) * (inSource(each) ? 1 : 0.5));
  const bestTitle = best((each) => (scores.byTitle.get(each.id) ?? 0) * (inSource(each) ? 1 : 0.5));
  const mostChanges = best(({ path }) => changes.get(path));
  const mostRare = Math.max(...scores.rarity.values(), 1);
  const written = stepsOf(question.text);
  const wanted = written.map(keyOfName);
  const asksForTests = question.titleTerms.has("test") && !question.isReport;

  const knownTerms = new Map<string, string[]>();
  const termsOf = (text: string) => remember(knownTerms, text, () => termsOfText(text));
  const steps = new Map(candidates.map((candidate) => [candidate, stepsOf(splitHandle(candidate.handle).path)]));
  const ownerOf = (candidate: Definition) => bareName(steps.get(candidate)?.at(-2) ?? "");
  const namedOwners = candidates.map(ownerOf).filter((owner) => question.names.has(owner));
  const counts = view.store.countsOfNames([...candidates.map(({ name }) => name), ...namedOwners]);
  const factsOf = (name: string) => counts.get(name) ?? { namesakes: 0, users: 0 };
  /** The confidence that the question means this definition, lower if many share the name. */
  const mention = (name: string) => (question.names.get(name) ?? 0) / Math.sqrt(Math.max(1, factsOf(name).namesakes));
  /** The share of a text's terms that occur in the question, weighted by rarity and by being in the title. */
  const coverage = (text: string) => {
    const terms = termsOf(text);
    const worth = (term: string) =>
      ((scores.rarity.get(term) ?? 0) / mostRare) * (question.titleTerms.has(term) ? 2 : 1);
    return terms.reduce((sum, term) => sum + worth(term), 0) / (terms.length + 1);
  };
  const paths = new Map<string, Pick<Signals, "pathWords" | "pathNamed" | "fileNamed">>();
  const titled = new Map<string, number>();
  for (const candidate of candidates) {
    const names = [candidate.name, ownerOf(candidate)].filter((name) => question.titleNames.has(name));
    titled.set(candidate.path, Math.max(titled.get(candidate.path) ?? 0, ...names.map(mention)));
  }
  const namedTypes = [...question.names.keys()].filter((name) => /^\p{Lu}.../u.test(name));

  return candidates.map((candidate) => {
    const { id, name, path, role } = candidate;
    const ownSteps = steps.get(candidate) ?? [];
    const owner = ownerOf(candidate);
    const ownTerms = termsOf(name);
    const fileRole = view.roles.roleOf(path);
    const nameTerms = new Set([...termsOf(owner), ...ownTerms]);
    const sharedTerms = [...question.terms.keys()].filter((term) => nameTerms.has(term)).length;
    const { namesakes, users } = factsOf(name);
    const isWholeName =
      wanted.length > 0 && wanted.every((step, index) => step === keyOfName(ownSteps.at(index - wanted.length) ?? ""));
    return {
      text: (scores.byUnit.get(id) ?? 0) / bestText,
      named: question.text.includes(`${owner}.${name}`) && owner ? 1 : mention(name),
      nameWords: coverage(name),
      ownerNamed: owner ? mention(owner) : 0,
      ownerWords: coverage(owner),
      ...remember(paths, path, () => ({
        pathWords: coverage(tailOf(path).join(" ")),
        pathNamed: Number(namesPath(question.text, path)),
        fileNamed: logScale(question.counts.get(parse(path).name.toLowerCase()) ?? 0, 5),
      })),
      titleText: (scores.byTitle.get(id) ?? 0) / bestTitle,
      nameInTitle: ownTerms.filter((term) => question.titleTerms.has(term)).length / (ownTerms.length + 1),
      handlesNamed: Number(namedTypes.some((type) => name.endsWith(type) && VERB.test(name.slice(0, -type.length)))),
      overridden: question.isReport ? logScale(namesakes - 1, 100) : 0,
      besideTitled: titled.get(path) ?? 0,
      phrases: 0,
      branches: 0,
      frame: framed.get(id) ?? 0,
      soleFrame: Number(framed.size === 1 && framed.has(id) && question.names.size <= SHORT_REPORT_NAMES),
      users: logScale(users / Math.max(1, namesakes), 100),
      nearBest: 0,
      nested: Number(candidate.category !== "symbol" || (ownSteps.length > 1 && role === "function")),
      test: Number(fileRole === "test" && !asksForTests),
      sample: Number(fileRole === "sample"),
      vendored: Number(fileRole === "vendored"),
      churn: logScale(changes.get(path) ?? 0, mostChanges),
      notCode: Number(role === "value" || role === "region"),
      wholeName: Number(isWholeName) * (written.at(-1) === ownSteps.at(-1) ? 1 : 0.8),
      queryInName: question.isReport ? 0 : sharedTerms / Math.max(1, question.terms.size),
    };
  });
}

function tailOf(path: string): string[] {
  return path
    .replace(/\.\w+$/, "")
    .split("/")
    .slice(-2);
}

/** Whether the text has the path's last two segments, written as a path or as a module name. */
function namesPath(text: string, path: string): boolean {
  const tail = tailOf(path);
  return tail.length > 1
    ? ["/", ".", "\\"].some((separator) => text.includes(tail.join(separator)))
    : text.includes(path);
}
