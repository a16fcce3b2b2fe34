// The words by which search finds a unit.
import { stemmer } from "stemmer";
import { remember } from "../../model/collections.js";
import { wordsOf } from "../../model/text.js";

/** A term's frequency in a unit is rounded down to one of these. */
export const TERM_COUNTS = [1, 2, 3, 5, 8, 13, 21] as const;

const IDENTIFIER = /[\p{L}_][\p{L}\p{M}\p{N}_]*/gu;
const LONGEST_IDENTIFIER = 64;

export function identifiersIn(text: string): string[] {
  return text.match(IDENTIFIER) ?? [];
}

/** A name without its case and punctuation, which every tokenizer takes as one word. */
export function keyOfName(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "") || "0";
}

/** Marker terms, stored among a file's mentions. These two: it exports a name; it re-exports a whole module. */
export const keyOfExport = (name: string): string => `0x${keyOfName(name)}`;
export const PASSES_ON_ALL = "0all";
/** The file imports packages for every file of the project. */
export const OPENS_PACKAGES = "0open";
/** A macro in the file builds names by token pasting, as in `handle_##name`. */
export const PASTES_TOKENS = "0paste";
export const PASTE = "##";
/** The file declares part of a route; it emits or listens for an event. */
export const HAS_ROUTES = "0route";
export const keyOfEvent = (event: string): string => `0e${keyOfName(event)}`;

const REMEMBERED_STEMS = 20_000;
const knownStems = new Map<string, string>();

function stemOf(word: string): string {
  if (knownStems.size === REMEMBERED_STEMS) knownStems.clear();
  return knownStems.get(word) ?? remember(knownStems, detached(word), () => detached(stemmer(word)));
}

/** Copies a substring, which would otherwise keep its whole source text alive in V8. */
export const detached = (piece: string): string => ` ${piece}`.slice(1);

/** The stems of an identifier's words, and the whole of it where it has several. */
function termsOfIdentifier(identifier: string): string[] {
  if (identifier.length > LONGEST_IDENTIFIER) return [];
  const words = wordsOf(identifier);
  const stems = words.filter((word) => word.length > 1).map(stemOf);
  return words.length > 1 ? [...stems, words.join("")] : stems;
}

/** A regular expression that, ignoring case, matches within every identifier that has the term. */
export function patternOfTerm(term: string): string {
  // The stemmer may respell a word's end, as in `copy` to `copi` and `possibility` to `possibl`.
  const kept = term.replace(/(?<=.)(?:(?<=b)le?|[ei])$/u, "");
  return [...kept].join("_*");
}

export function termsOfText(text: string): string[] {
  return identifiersIn(text).flatMap(termsOfIdentifier);
}
