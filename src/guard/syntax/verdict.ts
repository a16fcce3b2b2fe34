// Which syntax errors a change introduces, and how sure that is.
import type { Call } from "../../engine/call.js";
import type { Language } from "../../languages/language.js";
import { groupBy, remember, uniqueBy } from "../../model/collections.js";
import type { ParseError } from "../../syntax/facts.js";
import type { SourceFile } from "../../workspace/source-file.js";
import type { Change } from "../change.js";
import { unmatchedDelimiters } from "./delimiters.js";
import { secondOpinion } from "./parsers.js";
import { delimiterRuleOf, isDialect, type SyntaxFault, type SyntaxRule, syntaxRuleFor } from "./rules.js";
import { faultsInText } from "./witnesses.js";

export interface SyntaxVerdict {
  /** `certain` blocks, `likely` blocks once, and `doubtful` only warns. */
  confidence: "certain" | "likely" | "doubtful";
  faults: SyntaxFault[];
}

const NO_FAULTS: SyntaxVerdict = { confidence: "certain", faults: [] };

type Check = (file: SourceFile) => Promise<SyntaxFault[]> | SyntaxFault[];

/** Undefined where the change introduces no error, or nothing can tell. */
export async function syntaxVerdict(call: Call, change: Change): Promise<SyntaxVerdict | undefined> {
  const rule = syntaxRuleFor(change.after, call.engine.languages.of(change.after)?.name);
  if (!rule || rule.unchecked) return undefined;
  const { confidence, faults } = await judge(call, change, rule);
  if (faults.length === 0) return undefined;
  return {
    confidence: isDialect(rule, change.after) ? "doubtful" : confidence,
    faults: uniqueBy(faults, ({ line, column }) => `${line}:${column}`),
  };
}

async function judge(call: Call, change: Change, rule: SyntaxRule): Promise<SyntaxVerdict> {
  const { before, after } = change;
  const { parser } = rule;
  const delimiters = delimiterRuleOf(rule);
  const lost = () => introduced(change, (file) => (delimiters ? unmatchedDelimiters(file, delimiters) : []));
  const language = call.engine.languages.of(after);
  if (!language) return { confidence: "likely", faults: await lost() };

  const parsed = new Map<SourceFile, Promise<ParseError[]>>();
  const errorsIn = (file: SourceFile) => remember(parsed, file, () => grammarErrors(call, language, file));
  const grammarObjects = async () => (await errorsIn(after)).length > 0;
  const asksParser = parser && (parser.always || (await grammarObjects()));
  const opinion = asksParser ? await secondOpinion(call, parser, after) : "absent";
  if (parser && Array.isArray(opinion)) {
    if (opinion.length === 0) return NO_FAULTS;
    const earlier = before ? await secondOpinion(call, parser, before) : [];
    if (Array.isArray(earlier) && earlier.length === 0) {
      // Add the unmatched bracket, since a parser that fails at the end of the file does not say where it opened.
      return { confidence: "certain", faults: [...opinion, ...(await lost())] };
    }
    // In a file that was already broken, one error can hide or cause others, so the verdict is less sure.
    if (before && Array.isArray(earlier) && !parser.stopsAtFirst) {
      return { confidence: "likely", faults: newFaults(before, earlier, after, opinion) };
    }
  }
  const confirmed = await introduced(change, async (file) => faultsInText(rule, file, await errorsIn(file)));
  if (confirmed.length > 0) return { confidence: "likely", faults: confirmed };
  const byGrammar: Check = async (file) => (await errorsIn(file)).map((error) => faultOf(file, error));
  const suspected = await introduced(change, byGrammar);
  // A parser that stopped at an older error still confirms that the file is broken.
  return { confidence: Array.isArray(opinion) ? "likely" : "doubtful", faults: suspected };
}

async function grammarErrors({ engine }: Call, language: Language, file: SourceFile): Promise<ParseError[]> {
  const errors = await engine.syntax.pool.run("parseErrors", language, file.text);
  if (!errors.ok) throw new Error(errors.reason);
  return errors.value;
}

function faultOf({ lines }: SourceFile, { start, end, missing }: ParseError): SyntaxFault {
  const [position, last] = [lines.positionAt(start), lines.lineAt(Math.max(start, end - 1))];
  const reach = last > position.line ? ` somewhere from here to line ${last}` : "";
  return { ...position, message: missing ? `missing ${missing}` : `syntax error${reach}` };
}

async function introduced({ before, after }: Change, check: Check): Promise<SyntaxFault[]> {
  const faults = await check(after);
  return before && faults.length > 0 ? newFaults(before, await check(before), after, faults) : faults;
}

/** The errors that were not there before. If their number did not rise, none counts as new. */
function newFaults(before: SourceFile, earlier: SyntaxFault[], after: SourceFile, later: SyntaxFault[]): SyntaxFault[] {
  if (later.length <= earlier.length) return [];
  const keyIn = (file: SourceFile, { line, message }: SyntaxFault) =>
    `${message.replace(/\d+/g, "")}\n${file.lines.slice(line).trim()}`;
  const known = groupBy(earlier, (fault) => keyIn(before, fault));
  return later.filter((fault) => !known.get(keyIn(after, fault))?.pop());
}
