// The one way in for every host: what is to happen to a write or an edit.
import { type Call, type CallOptions, withCall } from "../engine/call.js";
import type { Engine } from "../engine/engine.js";
import { messageOf, SightlineError } from "../model/errors.js";
import type { Snapshot } from "../workspace/snapshot.js";
import type { SourceFile } from "../workspace/source-file.js";
import { type Change, hunksBetween, type Replacement } from "./change.js";
import type { Editor, HostRead } from "./edit/concern.js";
import { editRemark } from "./edit/gate.js";
import { hazardNote } from "./hazards.js";
import type { Ledger, LedgerEntry } from "./ledger/ledger.js";
import { syntaxBlock, syntaxNote } from "./syntax/message.js";
import { syntaxVerdict } from "./syntax/verdict.js";

export interface Proposal {
  /** The host's id for the tool call, under which `Ledger.settle` finds what follows from it. */
  callId: string;
  path: string;
  /** The whole file as the host would write it. */
  text: string;
  replacements: readonly Replacement[];
  /** By absolute path, the files as edits that were let through but have yet to run will leave them. */
  pending?: ReadonlyMap<string, string>;
}

export interface Host extends CallOptions {
  ledger: Ledger;
  read: HostRead;
}

/** The call's snapshot has the file as it is before the change, and `later` as it is after. */
interface Review extends Editor {
  later: Call;
  change: Change;
}

/** What one gate has to say. */
interface Say {
  /** `refuse` holds however often the call comes, `pause` only once, and `note` goes on its result. */
  force: "refuse" | "pause" | "note";
  text: string;
  /** What the conversation has been told once it gets the text. */
  topics?: readonly string[];
}

/** The reason to stop the call, if there is one. Otherwise the ledger holds the note for its result. */
export function reviewEdit(engine: Engine, host: Host, proposal: Proposal): Promise<string | undefined> {
  const deadline = AbortSignal.timeout(engine.workspace.settings.limits.gateMs);
  return withCall(engine, host, async (unbounded) => {
    const call = { ...unbounded, signal: AbortSignal.any([unbounded.signal, deadline]) };
    const later = { ...call, snapshot: engine.workspace.snapshot() };
    const change = changeOf(call, later.snapshot, proposal);
    return change && decide({ call, later, change, ledger: host.ledger, hostRead: host.read }, proposal.callId);
  });
}

/** Undefined for a file that Sightline does not read: outside the workspace, binary or too large. */
function changeOf({ engine, snapshot }: Call, later: Snapshot, proposal: Proposal): Change | undefined {
  const { path, text, replacements, pending = [] } = proposal;
  const { fence, settings } = engine.workspace;
  if (Buffer.byteLength(text) > settings.limits.fileBytes) return undefined;
  for (const [absolute, planned] of pending) {
    if (fence.contains(absolute)) for (const each of [snapshot, later]) each.overlay(absolute, planned);
  }
  let before: SourceFile | undefined;
  try {
    before = snapshot.read(fence.place(path).absolute);
  } catch (error) {
    if (!(error instanceof SightlineError)) throw error;
    if (error.code !== "not-found") return undefined;
  }
  const after = later.overlay(path, text);
  return { before, after, hunks: before ? hunksBetween(before.text, after.text) : [], replacements };
}

async function decide(review: Review, callId: string): Promise<string | undefined> {
  const { ledger, change } = review;
  const syntax = await attempt(review, "syntax", syntaxGate);
  if (syntax?.force === "refuse") return syntax.text;
  // Both gates pause together, or the call that one promised to let pass would be stopped by the other.
  const edit = await attempt(review, "edit", editGate);
  const pauses = [syntax, edit].flatMap((say) => (say?.force === "pause" ? [say] : []));
  if (pauses.length > 0) {
    ledger.add(change.after.absolute, pauses.flatMap(topicsOf));
    const action = `Send the same edit again to apply it; ${change.after.path} was not changed. Check these first.`;
    return [...(syntax?.force === "pause" ? [] : [action]), ...pauses.map(({ text }) => text)].join("\n");
  }
  const notes = [syntax, await attempt(review, "lifecycle", lifecycleGate), edit].filter((say) => say !== undefined);
  const note = notes.map(({ text }) => text).join("\n") || undefined;
  ledger.hold(callId, { entries: [...notes.flatMap(topicsOf), ...linesWritten(change)], note });
  return undefined;
}

async function syntaxGate({ call, change, ledger }: Review): Promise<Say | undefined> {
  const { syntax: mode } = call.engine.workspace.settings.gates ?? {};
  const verdict = mode === "off" ? undefined : await syntaxVerdict(call, change);
  if (!verdict) return undefined;
  const { confidence, faults } = verdict;
  if (mode === "warn" || confidence === "doubtful") return { force: "note", text: syntaxNote(change, verdict) };
  const topic = `syntax:${change.after.hash}`;
  if (confidence === "likely" && ledger.toldAbout(change.after.absolute).has(topic)) return undefined;
  ledger.trace({ event: "block", path: change.after.absolute, confidence, errors: faults.length });
  return { force: confidence === "certain" ? "refuse" : "pause", text: syntaxBlock(change, verdict), topics: [topic] };
}

async function editGate(review: Review): Promise<Say | undefined> {
  const { call, change, ledger } = review;
  const { edit: mode } = call.engine.workspace.settings.gates ?? {};
  const remark = mode === "off" ? undefined : await editRemark(review, change);
  if (!remark) return undefined;
  const { pausedFor: symbols, text, topics } = remark;
  if (mode === "warn" || symbols.length === 0) return { force: "note", text, topics };
  ledger.trace({ event: "pause", path: change.after.absolute, symbols, message: text });
  return { force: "pause", text, topics };
}

async function lifecycleGate({ call, later, change }: Review): Promise<Say | undefined> {
  const { lifecycle: mode } = call.engine.workspace.settings.gates ?? {};
  const text = mode === "off" ? undefined : await hazardNote(call, later, change);
  return text === undefined ? undefined : { force: "note", text };
}

/** A gate that fails or outlasts the deadline has nothing to say, and the trace log says why. */
async function attempt(review: Review, gate: string, judge: (review: Review) => Promise<Say | undefined>) {
  const { signal } = review.call;
  try {
    signal.throwIfAborted();
    const expiry = new Promise<never>((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
    return await Promise.race([judge(review), expiry]);
  } catch (error) {
    review.ledger.trace({ event: "failure", path: review.change.after.absolute, gate, message: messageOf(error) });
    return undefined;
  }
}

function topicsOf({ topics = [] }: Say): LedgerEntry[] {
  return topics.map((topic) => ({ kind: "told", topic }));
}

function linesWritten({ after, hunks }: Change): LedgerEntry[] {
  return hunks
    .filter(({ added }) => added.first <= added.last)
    .map(({ added }) => ({ kind: "seen", line: added.first, text: after.lines.slice(added.first, added.last) }));
}
