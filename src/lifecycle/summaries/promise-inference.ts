// Infers whether an unresolved call returns a promise, from the project's declarations and its other calls.
import { append, groupBy, remember } from "../../model/collections.js";
import { wordsOf } from "../../model/text.js";
import type { PlaceId } from "../../syntax/flow-facts.js";
import type { Program } from "../program.js";
import { accessPathOf, definingCall, originOf } from "../values/definitions.js";
import { type CallSite, calleeName, type FlowFile, isFunction, isObject } from "../values/graph.js";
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
  /** The calls whose result is used, by callee name. */
  private readonly used: Map<string, CallSite[]>;
  /** For each callee name, the signatures with which its result is awaited. */
  private readonly awaited = new Map<string, Set<string>>();

  constructor(program: Program) {
    const files = [...program.files.values()].filter(({ language }) => language.lifecycle.dialect === "javascript");
    const used = files.flatMap((file) =>
      file.flow.calls.filter(({ usage }) => usage === "awaited" || usage === "used").map((call) => ({ file, call })),
    );
    this.used = groupBy(used, calleeName);
    for (const file of files.filter(({ source }) => source.text.includes("Promise<"))) {
      for (const { 1: name = "", 2: result = "", index: at } of file.code.text.matchAll(DECLARATION))
        if (file.symbolNamedAt(at)?.fn === undefined)
          append(this.declared, name, { file, at, returnsPromise: /\bPromise\b/.test(result) });
    }
  }

  /**
   * Whether the callee is declared to return a promise. A parameter is judged by its own declaration, and a member of a
   * project type by all bodiless declarations of that name.
   */
  isDeclared(file: FlowFile, callee: PlaceId): boolean {
    const { base, name, at } = file.place(originOf(file, callee));
    const all = this.declared.get(name) ?? [];
    const maker = definingCall(file, base);
    const isTyped = file.valuesOf(base ?? -1).some(isObject) && !(maker && file.modelled(maker).length > 0);
    const own = isTyped ? all : all.filter((each) => each.file === file && each.at === at);
    return own.length > 0 && own.every(({ returnsPromise }) => returnsPromise);
  }

  isAwaited(site: CallSite): boolean {
    const [name, signature] = [calleeName(site), signatureOf(site)];
    const signatures = () => new Set(this.used.get(name)?.filter(isUsedAsPromise).map(signatureOf));
    return signature !== "" && remember(this.awaited, name, signatures).has(signature);
  }
}

const known = new WeakMap<Program, PromiseEvidence>();

export function returnsPromise(site: CallSite, program: Program): boolean {
  const { file, call } = site;
  if (file.modelled(call).some(({ guessed }) => !guessed) || file.isResolved(call)) return false;
  // A function that takes a callback rarely returns a promise.
  const isCallback = (place: PlaceId) =>
    file.valuesOf(place).some(isFunction) || file.looksLike("callbacks", file.spell(place));
  if (call.arguments.some(({ place }) => place !== undefined && isCallback(place))) return false;
  // A collection method's name, such as `add`, is too common for declarations of that name to count.
  const isPlain = file.modelsOf(call).every(({ effect, unmounts }) => unmounts || effect === "registers");
  const evidence = remember(known, program, () => new PromiseEvidence(program));
  return (
    (isPlain && evidence.isDeclared(file, call.callee)) ||
    file.looksLike("pendingCalls", calleeName(site)) ||
    evidence.isAwaited(site)
  );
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
 * The key under which calls count as calls of the same function, such as `client.connect/0`. It records whether there
 * are arguments and, unless the method's name has several words, the last name of the receiver.
 */
function signatureOf({ file, call }: CallSite): string {
  const { slot, fields } = accessPathOf(file, call.callee);
  const { name, kind } = file.place(slot);
  const arity = Math.min(call.arguments.length, 1);
  if (fields.length === 0 && kind !== "import") return "";
  if (wordsOf(fields.at(-1) ?? "").length > 1) return `${file.path} ${arity}`;
  const isShared = kind === "import" || (kind === "self" && fields.length > 1);
  return name && `${isShared ? "" : file.path} ${[name, ...fields].slice(-2).join(".")}/${arity}`;
}
