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
    scope: text("What bounds the value's life, such as `session` or `request`."),
    outlivedBy: {
      type: "array",
      items: { enum: LATE_EFFECTS },
      description: "The effects whose callbacks can run after the value has ended.",
    },
    throws: flag("Using the value late throws, so a catch handles it."),
    ambient: flag("The symbol itself is the short-lived value, like Flask's `request`."),
    watchedBy: strings(
      "Methods with which a task watches for the value's end. A task that calls one gets only an info.",
    ),
    safe: strings("Members that may be read late."),
    derivedAs: text(
      "A regular expression for variable names. If the value is an unknown function's first argument, a result stored under such a name has the same lifetime.",
    ),
    detachedBy: text("A regular expression for the names of functions to which `derivedAs` does not apply."),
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
    endedBy: text("The method that ends the result. Using its other members then does not count as keeping it."),
    rule: text("The rule id of the finding."),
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
    spreads: {
      type: "integer",
      description: "The position of a rest argument whose elements are passed to the callback.",
    },
    binds: {
      type: "integer",
      description: "Arguments from this position on are bound to the receiver, as with `bind`.",
    },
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
      "A regular expression. The library calls every function whose signature matches, with the values in `passes`.",
    ),
    type: text("The symbol that this member or alias is."),
    receiver: text("For a `*.method`: the symbol that its receiver must then be."),
    bare: flag("For a `*.method`: also matches an unknown plain function of that name."),
    when: strings("Applies only where the first argument is one of these strings."),
    catches: flag("Handles the errors of its receiver, as `catch` does for a promise."),
    settles: flag("Its promise never rejects."),
    rejects: flag("Returns a promise that can reject."),
    joins: flag("Returns a promise that combines those in its argument, as `Promise.all` does."),
    races: flag("With `joins`: the first promise to settle decides, as with `Promise.race`."),
    aborts: flag("The call cancels work in progress."),
    emits: flag("Calls the listeners of the event in its first argument, with its other arguments."),
    scoped: flag("Attaches something to the current component, which is known only until the first `await`."),
    contained: flag("The library catches what the callback throws."),
    fixedIn: strings(
      "A release such as `express@5`, then any that do as well. Only before it does `contained` not hold, or a late change of state or a dropped result do harm.",
    ),
    logsErrors: flag("An error in the callback is only logged, as in a browser."),
    withinLifetime: flag("The library calls back only while its own short-lived values are valid."),
    modal: flag("The library's short-lived values cannot end until the call is done, as with a dialog."),
    awaitable: flag("Awaiting the result also awaits the work that the callback starts, as with `new Promise`."),
    ends: strings(
      "Values of the first argument, such as event names, for which the callback runs when the library's short-lived values end.",
    ),
    flags: strings("Flags to add to the callback's entry."),
    replaces: flag("The call ends the library's short-lived values, before its callback runs."),
    declinedBy: text(
      "With `replaces`: the member of the result which says that the call was cancelled, and nothing ended.",
    ),
    repeats: flag("The callback runs repeatedly until it is cancelled."),
    once: flag("The callback runs only on the next event, and stays registered until then."),
    persists: flag("The callback runs on every event, but is not known to need cancelling."),
    opens: flag("The result stays open, and keeps its listeners, until it is closed."),
    mustCancel: flag(
      "The receiver usually outlives the code that registers the callback, so the callback must be removed.",
    ),
    cancelledBy: selectors("Arguments that cancel the callback when they are present."),
    mounts: flag("The callback, or a method of this name, runs when a component is set up."),
    unmounts: flag("The callback, or a method of this name, runs when a component is torn down."),
    dependencies: selectors("The dependency list: the callback runs again when one of its values changes."),
    keepsFirst: flag("The call uses its argument only in the first render."),
    stateful: flag("The result, or its first element, is state that belongs to one render."),
    captureFlag: selectors("The argument that a listener's removal must repeat, as the DOM's `capture` is."),
    findsElement: flag("The result is an element of the caller's own view, and is removed with it."),
    setsState: flag("The call changes the state of its component."),
    fresh: flag("Each call returns a new function, which equals no earlier one."),
    consumes: flag("Iterates over its argument at once, and keeps only the elements."),
    lazy: flag("The callback runs only when the result is iterated."),
    suspends: flag("The calling function suspends here, so the rest of it runs after its caller has continued."),
    retains: selectors("An argument that the registration holds strongly, like the callback."),
    mustKeep: MUST_KEEP,
    unscoped: flag("Nothing cancels the task unless the code keeps its handle or its scope."),
    endsWithHandle: flag("The task cannot outlast its handle, unless it is detached."),
    detaches: flag("The call detaches its receiver's task."),
    ownsResult: flag("The result is closed when the receiver is."),
    kind: text("The `kind` of the callback's entry."),
    role: { enum: ROLES, description: "The `role` of the callback's entry." },
    lent: text(
      "Marks a type whose values may end when the function that received them returns. The text advises what a task should do instead.",
    ),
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
