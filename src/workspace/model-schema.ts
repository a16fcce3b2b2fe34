// The format of a library model, bundled or in the settings. docs/models.md explains it.
import { ROLES } from "../model/entry.js";

/** The effects after which a callback runs on a stack of its own. */
export const LATE_EFFECTS = ["schedules", "spawns", "continues", "registers"] as const;
const EFFECTS = [...LATE_EFFECTS, "calls", "defers", "stores", "cancels"] as const;

const text = (description: string) => ({ type: "string", description }) as const;
const flag = (description: string) => ({ type: "boolean", description }) as const;
const strings = (description: string) => ({ type: "array", items: { type: "string" }, description }) as const;

const SELECTOR = "A position, a keyword, `last` or `*`, then any property path: `0`, `target`, `1.handler`.";
const selectors = (what: string) =>
  ({
    type: ["string", "integer", "array"],
    items: { type: ["string", "integer"] },
    description: `${what} ${SELECTOR}`,
  }) as const;

const VALUE =
  "A symbol's name, `$receiver`, `$element` (of the receiver), `$result` (of the callback), `$new` (a collection) or `$0`.";

const LIFETIME = {
  type: "object",
  additionalProperties: false,
  required: ["scope", "outlivedBy"],
  description: "Makes values of this type short-lived.",
  properties: {
    scope: text("What the value lives as long as, such as `session` or `request`."),
    outlivedBy: { type: "array", items: { enum: LATE_EFFECTS }, description: "The effects that can run after it." },
    throws: flag("A late use throws, so a catch protects it."),
    safe: strings("Members that may be read late."),
    advice: text("How such a bug is usually fixed."),
  },
} as const;

const SYMBOL = {
  type: "object",
  additionalProperties: false,
  properties: {
    effect: { enum: EFFECTS, description: "What a call does with its callback." },
    callback: selectors("What the effect applies to: the first argument by default, or `$receiver`."),
    delay: selectors("The argument that holds the delay."),
    delayUnit: { enum: ["ms", "s"], description: "Milliseconds by default." },
    forwards: { type: "integer", description: "Arguments from this position on are passed to the callback." },
    passes: {
      type: "array",
      items: { type: ["string", "null"] },
      description: `What the callback's parameters get. ${VALUE}`,
    },
    returns: {
      type: ["string", "array"],
      items: { type: ["string", "null"] },
      description: `What a call gives, or each of several results. ${VALUE}`,
    },
    type: text("The symbol that this member or alias is."),
    receiver: text("For a `*.method`: the symbol that its receiver must then be."),
    when: strings("Applies only where the first argument is one of these strings."),
    catches: flag("Handles the errors of its receiver, as `catch` does for a promise."),
    contained: flag("The library catches what the callback throws."),
    withinLifetime: flag("The library calls back only while its own short-lived values are valid."),
    awaitable: flag("Waiting for the result is waiting for all that the callback starts, as with a new promise."),
    ends: strings("First arguments for which the callback runs as the library's short-lived values end."),
    flags: strings("Flags for the entry of a callback given here."),
    kind: text("The kind of entry that a callback given here is."),
    role: { enum: ROLES, description: "Its role." },
    lifetime: LIFETIME,
  },
} as const;

export const MODEL_SCHEMA = {
  type: "object",
  additionalProperties: false,
  required: ["symbols"],
  properties: {
    modules: strings("The import specifiers that give these symbols. Without any, they are globals."),
    global: flag("The symbols are globals as well."),
    languages: strings("The languages that a project's model applies to; all by default."),
    symbols: {
      type: "object",
      additionalProperties: SYMBOL,
      description:
        "By dotted name. `*.method` matches a method of any receiver that is not otherwise known, and may hold one more `*`: `*.add*Listener`.",
    },
  },
} as const;
