// The format of a library model, bundled or in the settings. docs/models.md explains it.
import { ROLES } from "../model/entry.js";
import { flag, strings, text } from "./schema-parts.js";

/** The effects whose callback runs later, after the registering call has returned. */
export const LATE_EFFECTS = ["schedules", "spawns", "continues", "registers"] as const;
const EFFECTS = [...LATE_EFFECTS, "calls", "defers", "stores", "cancels", "waits"] as const;

const SELECTOR =
  "A position, a keyword, `last` or `*`, then any properties, with `()` for a result: `0`, `target`, `1.handler`, `0.on*`.";
const selectors = (what: string) =>
  ({
    type: ["string", "integer", "array"],
    items: { type: ["string", "integer"] },
    description: `${what} ${SELECTOR}`,
  }) as const;

const VALUE =
  "A symbol's name, `$receiver`, `$element` (of the receiver), `$result` (of the callback), `$new` (a collection), `$list` (the first argument with the others added), `$merged` (it with their fields added) or `$0`.";

const LIFETIME = {
  type: "object",
  additionalProperties: false,
  required: ["scope", "outlivedBy"],
  description: "Makes values of this type short-lived.",
  properties: {
    scope: text("What the value lives as long as, such as `session` or `request`."),
    outlivedBy: { type: "array", items: { enum: LATE_EFFECTS }, description: "The effects that can run after it." },
    throws: flag("A late use throws, so a catch protects it."),
    ambient: flag("The symbol is itself such a value, and stands for the current one."),
    watchedBy: strings(
      "Methods by which a task follows the value's end, and so shows that it is meant to end with it.",
    ),
    safe: strings("Members that may be read late."),
    derivedAs: text(
      "A regular expression for variable names. An unknown function that is given the value first, and whose result gets such a name, gives a value that ends with it.",
    ),
    detachedBy: text("A regular expression for the words in the names of the unknown functions that do not."),
    advice: text("How such a bug is usually fixed."),
  },
} as const;

const MUST_KEEP = {
  type: "object",
  additionalProperties: false,
  required: ["rule", "problem"],
  description: "Dropping a result of the call is a finding.",
  properties: {
    result: { type: "integer", description: "Which of several results; the first by default." },
    receiver: text("A regular expression for the names of the receivers for which this holds."),
    rule: text("The finding's rule."),
    severity: { enum: ["warning", "info"], description: "A warning by default." },
    problem: text("What goes wrong."),
    advice: text("How it is usually fixed."),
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
    spreads: { type: "integer", description: "The argument at this position is a rest parameter, whose elements are." },
    binds: { type: "integer", description: "Those from this position on go to the receiver whenever it is called." },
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
    signature: text(
      "A regular expression. The library calls each function of such a signature, and gives it `passes`.",
    ),
    type: text("The symbol that this member or alias is."),
    receiver: text("For a `*.method`: the symbol that its receiver must then be."),
    bare: flag("For a `*.method`: it matches an unknown plain function of that name too."),
    when: strings("Applies only where the first argument is one of these strings."),
    catches: flag("Handles the errors of its receiver, as `catch` does for a promise."),
    settles: flag("Its promise never rejects."),
    rejects: flag("It gives a promise that can reject."),
    joins: flag("Its promise is made of those in its argument, as that of `Promise.all` is."),
    emits: flag("It runs the listeners for the event that it is given first, with its other arguments."),
    scoped: flag("It ties something to the current component, which is only known until the first `await`."),
    contained: flag("The library catches what the callback throws."),
    logsErrors: flag("What the callback throws is at worst logged, as in a page."),
    withinLifetime: flag("The library calls back only while its own short-lived values are valid."),
    awaitable: flag("Waiting for the result is waiting for all that the callback starts, as with a new promise."),
    ends: strings("First arguments for which the callback runs as the library's short-lived values end."),
    flags: strings("Flags for the entry of a callback given here."),
    replaces: flag("The call ends the library's short-lived values, before its callback runs."),
    declinedBy: text("For a call that `replaces`: the member of its result which says that nothing has ended."),
    repeats: flag("The callback runs again and again until it is cancelled."),
    once: flag("It runs on the next event only, and stays until that comes or it is removed."),
    persists: flag("It runs on every event too, but is not known to need cancelling."),
    opens: flag("The result stays open, and keeps its listeners, until it is closed."),
    mustCancel: flag("The receiver usually outlives whoever registers the callback."),
    cancelledBy: selectors("Arguments that cancel the callback when they are present."),
    mounts: flag("The callback, or a method of this name, sets up something that is taken down again."),
    unmounts: flag("The callback, or a method of this name, takes it down."),
    dependencies: selectors("The list of values for which the callback is run anew."),
    keepsFirst: flag("The call ignores its argument in every render but the first."),
    stateful: flag("The result, or its first element, is a value of one render."),
    captureFlag: selectors("The argument that a listener's removal must repeat, as the DOM's `capture` is."),
    findsElement: flag("The result is a part of the caller's own view, and goes away with it."),
    setsState: flag("The call changes the state of its component."),
    fresh: flag("Each call gives a new function, which no earlier one equals."),
    consumes: flag("It goes through what it is given, and keeps only the elements."),
    lazy: flag("The callback runs only as the result is gone through."),
    suspends: flag("The rest of the calling function runs after its own caller has gone on."),
    retains: selectors("An argument that a registration holds strongly, as it does a callback."),
    mustKeep: MUST_KEEP,
    unscoped: flag("Nothing cancels the task unless the code keeps its handle or its scope."),
    endsWithHandle: flag("The task cannot outlast its handle, unless it is detached."),
    detaches: flag("The call lets its receiver's task run on alone."),
    ownsResult: flag("The result is closed when the receiver is."),
    kind: text("The kind of entry that a callback given here is."),
    role: { enum: ROLES, description: "Its role." },
    lent: text("A parameter of this type may end once its function has returned. How a task does without it."),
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
        "By dotted name. `*.method` matches a method of any receiver that is not otherwise known, and may hold one more `*` for whole words: `*.add*Listener`. `*` alone matches any other unknown call that is given what its `callback` names.",
    },
  },
} as const;
