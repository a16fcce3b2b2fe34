import { ROLES, type Role } from "../../model/entry.js";
import type { Span } from "../../model/lines.js";
import { clip } from "../../model/text.js";
import { tidy } from "../code-text.js";
import type { Unit } from "../facts.js";
import type { Tag } from "../tags.js";

/** A unit before it is nested and given a handle. */
export interface Draft extends Span, Pick<Unit, "category" | "name" | "kind" | "role" | "nodeKind" | "nameAt"> {
  /** Its own step of the handle. */
  segment: string;
  owner?: string;
  signature?: string;
  /** The tag of its function, if it is one. */
  fnTag?: Tag;
  site?: Unit["site"];
  /** A doc string inside it. */
  docSpan?: Span;
  /** For a property of an object literal, the variable that holds the object. */
  heldBy?: { at: number; keys: string[] };
  /** For a wrapped callback, the offset of the variable that holds the wrapper. */
  wrappedAt?: number;
  flags: string[];
  exported?: boolean;
  /** Its name is uninformative, so the handles of nested units leave it out. */
  transparent?: boolean;
  /** It is a forward declaration, such as a prototype. */
  forward?: boolean;
  /** A doc comment above it belongs to it. */
  documentable?: boolean;
  /** With fewer lines than this, the unit is minor. */
  minorBelow?: number;
  embeddedLanguage?: string;
  decorators?: Span[];
  /** The keys of a block of settings. */
  keys?: readonly Span[];
}

export const MINOR_BELOW_LINES = { short: 3, small: 9, always: Number.POSITIVE_INFINITY };

const ROLE_KINDS: Partial<Record<Role, string[]>> = {
  function: ["function", "macro"],
  method: ["method", "constructor", "getter", "setter"],
  type: ["class", "interface", "type", "enum", "struct", "trait", "union", "namespace", "module"],
  value: ["constant", "variable", "field"],
  event_handler: ["event_handler"],
  task: ["task", "fire_and_forget"],
  deferred_cleanup: ["deferred_cleanup"],
  unsafe_boundary: ["unsafe_boundary"],
};

const ROLE_OF_KIND = new Map(ROLES.flatMap((role) => ROLE_KINDS[role]?.map((kind) => [kind, role] as const) ?? []));

export function roleOfKind(kind: string, category: Unit["category"]): Role {
  return ROLE_OF_KIND.get(kind) ?? (category === "symbol" ? "value" : category);
}

const LONGEST_SIGNATURE = 240;

/** The text of a header on one line, without the punctuation that opens its body. */
export function signatureOf(text: string, start: number, end: number): string {
  const words = text.slice(start, end).split(/\s+/, LONGEST_SIGNATURE * 2);
  const header = words
    .join(" ")
    .trim()
    .slice(0, LONGEST_SIGNATURE * 8);
  return clip(tidy(header.replace(/, (?=[)\]])/g, " ")).replace(/ ?(=>|->|[:={;])$/, ""), LONGEST_SIGNATURE);
}
