import type { Language } from "../../languages/language.js";
import type { Library } from "../../languages/library.js";
import { itemAt } from "../../model/collections.js";
import { covers, Lines } from "../../model/lines.js";
import { clip } from "../../model/text.js";
import type { Unit } from "../facts.js";
import { type FlowFacts, slotOf } from "../flow-facts.js";
import { LONGEST_PATH, separateTwins } from "../handles.js";
import { unquoted } from "../literals.js";
import type { Lowering } from "../lowering/lowering.js";
import type { Tag } from "../tags.js";
import { callbackUnit, namedTaskUnit, startsTask } from "./callback-units.js";
import { captureFlags, capturesByFunction } from "./captures.js";
import { declaredUnits } from "./declared-units.js";
import { type Draft, signatureOf } from "./draft.js";
import { withoutDefinedForwards } from "./forward-declarations.js";
import { LocalModels } from "./local-models.js";
import { Margins, summaryOf } from "./margins.js";
import { wrapperVariable } from "./wrappers.js";

const LISTED_KEYS = 5;
const LONGEST_KEY = 60;

export interface OutlineInput {
  text: string;
  language: Language;
  library: Library;
  root: Tag;
  /** The functions, and the tags that are not about flow. */
  tags: readonly Tag[];
  lowering: Lowering;
}

interface Open {
  index: number;
  draft: Draft;
  unit: Unit;
  /** The steps that the handles inside it start with, each with the separator before it. */
  path: string[];
  /** The nearest enclosing unit that is not just a marker, as a `finally` block or a script element is. */
  home?: Open;
}

/** The symbols, callbacks and regions of a file, nested and given handles. */
export function outline(input: OutlineInput): Unit[] {
  const { text, language, lowering } = input;
  const { facts } = lowering.builder;
  const lines = new Lines(text);
  const margins = new Margins(input.tags, text, lines);
  const captures = capturesByFunction(facts);
  const isPublic = publicTest(language, facts);
  const sensitiveFlags = sensitiveTest(language, text);
  const units: Unit[] = [];
  const open: Open[] = [];

  for (const draft of draftsOf(input, margins)) {
    while (open.length > 0 && !encloses(itemAt(open, open.length - 1).draft, draft)) open.pop();
    const around = open.at(-1);
    const parent = around && isMark(around.draft) ? around.home : around;
    const { start, end, category, name, nameAt, nodeKind, owner, signature, site, fnTag } = draft;
    const [startLine, endLine] = [lines.lineAt(start), lines.lineAt(Math.max(start, end - 1))];
    const isFirstOnLine = units.at(-1)?.startLine !== startLine;
    const comment = draft.documentable && isFirstOnLine ? margins.docAbove(startLine, start) : undefined;
    const doc = draft.docSpan ?? comment;
    const fn = fnTag && lowering.scopes.opened.get(fnTag)?.fn;
    const isMethod = draft.kind === "function" && (owner !== undefined || holdsMethods(parent?.unit));
    const isClosure = category === "callback" || (parent !== undefined && !isMethod && draft.role === "function");
    const captured = isClosure && fn !== undefined ? [...(captures.get(fn)?.values() ?? [])] : [];
    const isAsync = fnTag?.has("async") ?? false;
    const path = [...(parent?.path ?? []), stepOf(draft, parent)].slice(-LONGEST_PATH);
    const unit: Unit = {
      start,
      end,
      category,
      handle: path.join("").slice(1),
      name,
      kind: isMethod ? "method" : draft.kind,
      role: isMethod && draft.role === "function" ? "method" : draft.role,
      nodeKind,
      embeddedLanguage: draft.embeddedLanguage ?? around?.unit.embeddedLanguage,
      parent: around?.index,
      owner,
      nameAt,
      startLine,
      endLine,
      readLine: comment ? lines.lineAt(comment.start) : lines.lineAt(draft.wrappedAt ?? start),
      signature,
      decorators: draft.decorators?.length
        ? draft.decorators.map((span) => signatureOf(text, span.start, span.end))
        : undefined,
      doc: doc && summaryOf(text.slice(doc.start, doc.end)),
      exported: draft.exported ?? (category === "symbol" && !parent && isPublic(draft)),
      flags: [...(isAsync ? ["async"] : []), ...draft.flags, ...sensitiveFlags(draft), ...captureFlags(captured)],
      captures: captured.map((capture) => capture.name),
      fn,
      isConstructor: draft.kind === "constructor" || fnTag?.has("constructor") || undefined,
      site,
      isWrapped: draft.wrappedAt !== undefined || undefined,
      minor: endLine - startLine + 1 < (draft.minorBelow ?? 0),
    };
    open.push({
      index: units.length,
      draft,
      unit,
      home: parent,
      path: draft.transparent && (category === "symbol" || !fnTag) ? (parent?.path ?? []) : path,
    });
    units.push(unit);
  }
  separateTwins(units, text);
  return units;
}

/** Error recovery in the parser can insert empty names. */
const hasName = ({ name }: Draft) => name !== "";

function draftsOf({ text, library, root, tags, lowering }: OutlineInput, margins: Margins): Draft[] {
  const { facts } = lowering.builder;
  const models = new LocalModels(library, facts, text);
  const callIds = new Map(facts.calls.map((call, id) => [call, id]));
  const callAt = (tag: Tag) => {
    const fact = lowering.calls.get(tag);
    return fact && { id: callIds.get(fact) ?? 0, fact, symbol: models.of(fact) };
  };
  const declared = tags.flatMap((tag) =>
    tag.kind === "symbol" || tag.kind === "callback" || tag.kind === "region"
      ? declaredUnits(tag, tag.kind, root, text, margins).filter(hasName)
      : [],
  );
  const named = new Set(declared.map(({ fnTag }) => fnTag));
  const anonymous = tags.filter((tag) => tag.kind === "function" && !named.has(tag) && !tag.has("unlisted"));
  const declaredNames = new Set(declared.map(({ nameAt }) => nameAt));
  const declaredTaskEnds = new Set(declared.filter(({ role }) => role === "task").map(({ end }) => end));
  const tasks = [...lowering.calls]
    .filter(([{ kind, end }, fact]) => kind === "call" && !declaredTaskEnds.has(end) && startsTask(models.of(fact)))
    .flatMap(([tag]) => namedTaskUnit(tag, text, callAt(tag)) ?? []);
  return [
    ...withoutDefinedForwards(declared),
    ...tasks,
    ...anonymous.map((tag) => {
      const draft = callbackUnit(tag, text, margins, callAt);
      const variable = draft.site?.keys.length === 0 ? wrapperVariable(tag, facts, callAt) : undefined;
      if (!variable || declaredNames.has(variable.start)) return draft;
      const name = text.slice(variable.start, variable.end);
      return { ...draft, name, wrappedAt: variable.start, minorBelow: undefined };
    }),
  ].sort((a, b) => a.start - b.start || b.end - a.end);
}

/** Names declared together share a span, and are siblings. */
function encloses(outer: Draft, inner: Draft): boolean {
  return covers(outer, inner) && !(outer.start === inner.start && outer.end === inner.end && outer.kind === inner.kind);
}

function isMark({ category, transparent, minorBelow, fnTag }: Draft): boolean {
  return (
    category !== "symbol" && !fnTag && (transparent === true || (minorBelow !== undefined && category === "callback"))
  );
}

function holdsMethods(unit: Unit | undefined): boolean {
  return unit?.role === "type" && unit.kind !== "namespace" && unit.kind !== "module";
}

/** Symbols are joined by a dot, and anything anonymous by a slash. */
function stepOf({ category, segment, owner, heldBy }: Draft, parent: Open | undefined): string {
  const isInSymbol = parent?.unit.category === "symbol";
  if (isInSymbol && heldBy && heldBy.at <= parent.draft.nameAt) return `.${heldBy.keys.join(".")}`;
  return `${(isInSymbol || owner) && category === "symbol" ? "." : "/"}${owner ? `${owner}.` : ""}${segment}`;
}

function publicTest({ scopes }: Language, facts: FlowFacts): (draft: Draft) => boolean {
  if (scopes.publicNames) {
    const pattern = new RegExp(scopes.publicNames, "u");
    return ({ name }) => pattern.test(name);
  }
  if (scopes.exports === "all") return () => false;
  const exports = facts.moves.filter(({ kind }) => kind === "export");
  const names = new Set(exports.map(({ from }) => itemAt(facts.places, slotOf(facts, from)).name));
  return ({ name }) => names.has(name);
}

/** Names the keys that hold secrets, and never their values. */
function sensitiveTest({ sensitiveKeys }: Language, text: string): (draft: Draft) => string[] {
  if (!sensitiveKeys) return () => [];
  const pattern = new RegExp(sensitiveKeys, "i");
  return ({ keys = [] }) => {
    const names = keys
      .map(({ start, end }) => unquoted(text.slice(start, end)).replace(/=.*/s, ""))
      .filter((key) => !/\s/.test(key) && pattern.test(key));
    return [...new Set(names)].slice(0, LISTED_KEYS).map((key) => `sensitive ${clip(key, LONGEST_KEY)}`);
  };
}
