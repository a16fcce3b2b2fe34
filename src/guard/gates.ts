// The gates, each of which checks a change according to its setting.
import type { Call } from "../engine/call.js";
import type { Engine } from "../engine/engine.js";
import type { Change } from "./change.js";
import type { Editor } from "./edit/concern.js";
import { remarkAfter, remarkBefore } from "./edit/gate.js";
import { newHazards } from "./hazards.js";
import { syntaxBlock, syntaxNote } from "./syntax/message.js";
import { syntaxVerdict } from "./syntax/verdict.js";

/** `call`'s snapshot has the file before the change, and `later`'s after it. */
export interface Review extends Editor {
  later: Call;
  change: Change;
}

/** The result of one gate. */
export interface GateResult {
  /** `refuse` blocks every time, `pause` blocks once, and `note` is added to the edit's result. */
  action: "refuse" | "pause" | "note";
  text: string;
  /** Recorded in the ledger, so that the same message is not given twice. */
  topics?: readonly string[];
}

const modesOf = ({ engine }: Call) => engine.workspace.settings.gates ?? {};

/** Whether the edit gate or the lifecycle gate is on. Both need the facts of the new text. */
export function needsNewFacts({ workspace: { settings } }: Engine): boolean {
  return settings.gates?.edit !== "off" || settings.gates?.lifecycle !== "off";
}

export async function syntaxGate({ call, change, ledger }: Review): Promise<GateResult | undefined> {
  const { syntax: mode } = modesOf(call);
  const verdict = mode === "off" ? undefined : await syntaxVerdict(call, change);
  if (!verdict) return undefined;
  const { confidence, faults } = verdict;
  if (mode === "warn" || confidence === "doubtful") return { action: "note", text: syntaxNote(change, verdict) };
  const topic = `syntax:${change.after.hash}`;
  if (confidence === "likely" && ledger.toldAbout(change.after.absolute).has(topic)) return undefined;
  ledger.trace({ event: "block", path: change.after.absolute, confidence, errors: faults.length });
  const text = syntaxBlock(change, verdict);
  return confidence === "certain" ? { action: "refuse", text } : { action: "pause", text, topics: [topic] };
}

export async function editGate(review: Review): Promise<GateResult | undefined> {
  const { call, change, ledger } = review;
  const { edit: mode } = modesOf(call);
  const remark = mode === "off" ? undefined : await remarkBefore(review, change);
  if (!remark) return undefined;
  const { pausedFor: symbols, text, topics } = remark;
  if (mode === "warn" || symbols.length === 0) return { action: "note", text, topics };
  ledger.trace({ event: "pause", path: change.after.absolute, symbols, message: text });
  const advice = `Send the same edit again to apply it; ${change.after.path} was not changed. Check these first.`;
  return { action: "pause", text: `${advice}\n${text}`, topics };
}

export async function bodyNote(review: Review): Promise<GateResult | undefined> {
  const remark = modesOf(review.call).edit === "off" ? undefined : await remarkAfter(review, review.change);
  return remark && { ...remark, action: "note" };
}

export async function lifecycleNote({ call, later, change, ledger }: Review): Promise<GateResult | undefined> {
  if (modesOf(call).lifecycle === "off") return undefined;
  const hazards = await newHazards(call, later, change, ledger.toldAbout(change.after.absolute));
  return hazards && { ...hazards, action: "note" };
}
