// Entries as single lines of text.

import { stateOf } from "../confirm/verdict.js";
import type { Entry } from "../model/entry.js";
import type { Hop } from "../model/finding.js";
import { clip } from "../model/text.js";
import { DEFAULT_EXPORT } from "../syntax/flow-facts.js";
import { splitHandle } from "../syntax/handles.js";

const LONGEST_DETAIL = 90;

export function lineRange({ startLine, endLine }: Pick<Entry, "startLine" | "endLine">): string {
  return startLine === endLine ? `${startLine}` : `${startLine}-${endLine}`;
}

/** Kinds that are obvious from the handle. */
const PLAIN_KINDS = /^(\w*callback|\w*closure|iife|fire_and_forget)$/;

/** The signature from the first bracket after the name, or all of it after the name, as in `total :: Int`. */
function parametersIn(signature: string, name: string): string {
  const starts = [" ", "(", "."].map((before) => ` ${signature}`.indexOf(before + name)).filter((at) => at !== -1);
  const isWritten = starts.length > 0 && name !== DEFAULT_EXPORT;
  const afterName = signature.slice((isWritten ? Math.min(...starts) : signature.indexOf(name)) + name.length);
  const spaced = isWritten ? /^(?:\)(?= ::))? (?!=)(.+)/.exec(afterName)?.[1] : undefined;
  return spaced ?? afterName.slice(afterName.search(/[(<]|$/));
}

/** The detail shown after a handle: the parameters of a function, or else the kind. */
function detailOf({ name, handle, captures, kind, role, signature = "", decorators = [] }: Entry): string {
  if (kind === "route") return name;
  // A wrapped callback is named after its variable, which its handle does not show.
  if (captures && role !== "function" && /^[\w$]+$/.test(name) && !splitHandle(handle).path.endsWith(name))
    return `as ${name}`;
  if (PLAIN_KINDS.test(kind) || name.startsWith(`${kind} `)) return "";
  // A decorated handler is known by its route or event. An attribute of several words, such as `@impl true`, is neither.
  const calls = role === "event_handler" ? decorators.filter((each) => !/^[^\s(]+ /.test(each)) : [];
  const route = calls.find((each) => /["']/.test(each)) ?? calls[0];
  if (route) return clip(route, LONGEST_DETAIL);
  const isCallable = role === "function" || role === "method" || kind === "function" || kind === "method";
  const parameters = isCallable ? parametersIn(signature, name) : "";
  const accessor = kind === "getter" || kind === "setter" ? ` ${kind}` : "";
  return parameters ? clip(parameters, LONGEST_DETAIL) + accessor : kind;
}

export function describeEntry(entry: Entry): string {
  // A space always follows the handle, so that it can be copied as printed.
  return `${lineRange(entry)} ${entry.handle} ${detailOf(entry)}`.trimEnd();
}

/** A chain on one line. A file is named where the chain enters it, and at the end. */
export function describeChain(hops: readonly Hop[], startsIn?: string): string {
  const steps = hops.map(({ path, line, step }, index) => {
    const isNewFile = path !== (hops[index - 1]?.path ?? startsIn);
    return `${step} ${isNewFile || index === hops.length - 1 ? path : ""}:${line}`;
  });
  return `${steps.join(" > ")} (${stateOf(hops)})`;
}
