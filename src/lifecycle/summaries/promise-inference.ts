// Infers whether an unresolved call returns a promise, from the project's declarations and its other calls.
import { append, groupBy, remember } from "../../model/collections.js";
import { wordsOf } from "../../model/text.js";
import type { PlaceId } from "../../syntax/flow-facts.js";
import { isSoleCallInTry } from "../paths/regions.js";
import { accessPathOf, originOf } from "../values/definitions.js";
import { type CallSite, calleeName, callerOf, type FlowFile, isFunction, isObject } from "../values/graph.js";
import { usageOf } from "../values/sinks.js";
import { derivedAt, sinksOfPromise } from "./promises.js";

/** A name with its parameters and its result, as in `save(row: Row): Promise<void>` or `save?: () => void`. */
const DECLARATION = /\b(\w+)\??(?:: *)?(?:<[^()\n]*>)?\((?:[^()]|\([^()]*\))*\)(?:: *| *=> *)([\w |]*)/g;

interface Declaration {
  file: FlowFile;
  at: number;
  returnsPromise: boolean;
}

class PromiseEvidence {
  private readonly declared = new Map<string, Declaration[]>();
  /** By callee name. */
  private readonly calls: Map<string, CallSite[]>;
  /** The calls by callee name, and then by signature. */
  private readonly alike = new Map<string, Map<string | undefined, CallSite[]>>();
  private readonly verdicts = new Map<CallSite[], boolean>();

  constructor(peers: Iterable<FlowFile>) {
    const files = [...peers].filter(({ language }) => language.lifecycle.dialect === "javascript");
    const calls = files.flatMap((file) => file.flow.calls.map((call) => ({ file, call })));
    this.calls = groupBy(calls, calleeName);
    for (const file of files.filter(({ source }) => source.text.includes("Promise<"))) {
      for (const { 1: name = "", 2: result = "", index: at } of file.code.text.matchAll(DECLARATION))
        if (file.symbolNamedAt(at)?.fn === undefined)
          append(this.declared, name, { file, at, returnsPromise: /\bPromise\b/.test(result) });
    }
  }

  /** Whether the callee is declared to return a promise, as a parameter or in the file that has its receiver's type. */
  isDeclared(file: FlowFile, callee: PlaceId): boolean {
    const { base, name, at } = file.place(originOf(file, callee));
    const all = this.declared.get(name);
    if (!all) return false;
    const types = new Set(file.valuesOf(base ?? -1).filter(isObject));
    for (const { parents } of types) for (const parent of parents?.values.filter(isObject) ?? []) types.add(parent);
    const hasType = (home: FlowFile) =>
      home.flow.allocations.some(({ place }) =>
        home.cell(place).own?.some((each) => isObject(each) && types.has(each) && each.fields.has(name)),
      );
    const own = all.filter((each) => (each.file === file && each.at === at) || hasType(each.file));
    return own.length > 0 && own.every(({ returnsPromise }) => returnsPromise);
  }

  /** Code also awaits for no reason, so half of the calls must agree. For a common name such as `write`, dropped ones count too. */
  isAwaited(site: CallSite): boolean {
    const [name, signature] = [calleeName(site), signatureOf(site)];
    const alike = remember(this.alike, name, () => groupBy(this.calls.get(name) ?? [], signatureOf)).get(signature);
    if (!signature || !alike) return false;
    return remember(this.verdicts, alike, () => {
      const isAgainst = ({ call }: CallSite) =>
        call.usage === "used" || (call.usage === "discarded" && wordsOf(name).length < 2);
      const promises = new Set(alike.filter(isUsedAsPromise));
      return promises.size >= Math.max(1, alike.filter((each) => !promises.has(each) && isAgainst(each)).length);
    });
  }
}

const known = new WeakMap<object, PromiseEvidence>();

export function returnsPromise(site: CallSite): "declared" | "inferred" | undefined {
  const { file, call } = site;
  if (file.modelled(call).some(({ guessed }) => !guessed)) return undefined;
  if (callerOf(site).fact.async && usageOf(site) === "returned" && isWholeWork(site)) return "inferred";
  const evidence = remember(known, file.peers, () => new PromiseEvidence(file.peers.values()));
  // A collection method's name, such as `add`, is too common for declarations of that name to count.
  const isPlain = file.modelsOf(call).every(({ effect, unmounts }) => unmounts || effect === "registers");
  // A function that takes a callback rarely returns a promise.
  const isCallback = (place: PlaceId) =>
    file.valuesOf(place).some(isFunction) || file.looksLike("callbacks", file.spell(place));
  const sign = isPlain && evidence.isDeclared(file, call.callee) ? "declared" : "inferred";
  if (sign === "inferred" && !file.looksLike("pendingCalls", calleeName(site)) && !evidence.isAwaited(site))
    return undefined;
  return call.arguments.some(({ place }) => place !== undefined && isCallback(place)) ? undefined : sign;
}

/** Whether a call is all the work of a `try`, or of a function that only delegates to a member. */
function isWholeWork(site: CallSite): boolean {
  const { file, call } = site;
  const { slot, fields } = accessPathOf(file, call.callee);
  const isOfMember = file.place(slot).kind === "self" && fields.length > 1 && file.modelled(call).length === 0;
  return isSoleCallInTry(site) || (isOfMember && file.controls("await", call.fn).length === 0);
}

function isUsedAsPromise(site: CallSite): boolean {
  const { file, call } = site;
  const isWaitedFor = () =>
    sinksOfPromise(site).some(
      (sink) => !sink.isNested && (sink.kind === "await" || (sink.kind === "receiver" && derivedAt(file, sink))),
    );
  return !file.isResolved(call) && (call.usage === "awaited" || isWaitedFor());
}

/**
 * The key, if any, under which calls count as calls of the same function, such as `client.connect/0`. It records whether
 * there are arguments and, unless the method's name has several words, the last name of the receiver. A member of
 * `this` belongs to its class.
 */
function signatureOf({ file, call }: CallSite): string | undefined {
  const { slot, fields } = accessPathOf(file, call.callee);
  const { name, kind } = file.place(slot);
  const isOwn = kind === "self" || (fields.length === 0 && kind !== "import" && kind !== "global");
  const home = isOwn ? `${file.path} ${slot}` : fields.length === 0 ? name : kind === "global";
  const isDistinct = wordsOf(fields.at(-1) ?? "").length > 1;
  const receiver = isDistinct ? "" : [name, ...fields].at(-2);
  return name || isDistinct ? `${home} ${receiver}/${Math.min(call.arguments.length, 1)}` : undefined;
}
