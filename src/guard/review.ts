// The one way in for every host: what is to happen to a write or an edit. Whatever fails here lets the edit through.
import { type Call, type CallOptions, withCall } from "../engine/call.js";
import type { Engine } from "../engine/engine.js";
import { syntaxOutline } from "../entries/outline.js";
import { messageOf, SightlineError } from "../model/errors.js";
import type { SourceFile } from "../workspace/source-file.js";
import { type Change, hunksBetween, type Replacement } from "./change.js";
import type { Editor, HostRead } from "./edit/concern.js";
import { editRemark, type Remark } from "./edit/gate.js";
import { unreadLines } from "./edit/unread.js";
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

interface Review extends Editor {
  change: Change;
  told: ReadonlySet<string>;
}

/** The reason to stop the call, if there is one. Otherwise the ledger holds the note for its result. */
export function reviewEdit(engine: Engine, host: Host, proposal: Proposal): Promise<string | undefined> {
  const deadline = AbortSignal.timeout(engine.workspace.settings.limits.gateMs);
  return withCall(engine, host, async (unbounded) => {
    const call = { ...unbounded, signal: AbortSignal.any([unbounded.signal, deadline]) };
    const change = changeOf(call, proposal);
    if (!change) return undefined;
    const { ledger, read: hostRead } = host;
    const told = ledger.about(change.after.absolute).flatMap((entry) => (entry.kind === "told" ? [entry.topic] : []));
    return decide({ call, ledger, hostRead, change, told: new Set(told) }, proposal);
  });
}

/** Undefined for a file that Sightline does not read: outside the workspace, binary or too large. */
function changeOf({ engine, snapshot }: Call, { path, text, replacements, pending = new Map() }: Proposal) {
  const { fence, settings } = engine.workspace;
  if (Buffer.byteLength(text) > settings.limits.fileBytes) return undefined;
  let before: SourceFile | undefined;
  try {
    for (const [absolute, planned] of pending) if (fence.contains(absolute)) snapshot.overlay(absolute, planned);
    before = snapshot.read(fence.place(path).absolute);
  } catch (error) {
    if (!(error instanceof SightlineError)) throw error;
    if (error.code !== "not-found") return undefined;
  }
  const after = engine.workspace.snapshot().overlay(path, text);
  const hunks = before ? hunksBetween(before.text, after.text) : [];
  return { before, after, hunks, replacements } satisfies Change;
}

async function decide(review: Review, proposal: Proposal): Promise<string | undefined> {
  const { call, ledger, change, told } = review;
  const { after } = change;
  const { syntax = "block", edit = "block" } = call.engine.workspace.settings.gates ?? {};
  const [stops, notes, toldNow, toldLater]: [string[], string[], string[], string[]] = [[], [], [], []];

  const verdict = syntax === "off" ? undefined : await attempt(review, "syntax", () => syntaxVerdict(call, change));
  const resent = `syntax:${after.hash}`;
  if (verdict && (syntax === "warn" || verdict.confidence === "doubtful")) notes.push(syntaxNote(change, verdict));
  else if (verdict && (verdict.confidence === "certain" || !told.has(resent))) {
    const { confidence, faults } = verdict;
    ledger.trace({ event: "block", path: after.absolute, confidence, errors: faults.length });
    if (confidence === "certain") return syntaxBlock(change, verdict);
    // The edit gate still has its say, or the call that was promised to pass would be paused.
    stops.push(syntaxBlock(change, verdict));
    toldNow.push(resent);
  }

  const remark = edit === "off" ? undefined : await attempt(review, "edit", () => remarkOn(review));
  if (remark && remark.pausedFor.length > 0 && edit === "block") {
    ledger.trace({ event: "pause", path: after.absolute, symbols: remark.pausedFor, message: remark.text });
    const action = `Send the same edit again to apply it; ${after.path} was not changed. Check these first.`;
    stops.push(...(stops.length === 0 ? [action] : []), remark.text);
    toldNow.push(...remark.topics);
  } else if (remark) {
    notes.push(remark.text);
    toldLater.push(...remark.topics);
  }
  if (stops.length > 0) {
    ledger.add(after.absolute, toldNow.map(asTold));
    return stops.join("\n");
  }

  const entries = [...toldLater.map(asTold), ...linesWritten(change)];
  ledger.hold(proposal.callId, { entries, note: notes.join("\n") || undefined });
  return undefined;
}

const asTold = (topic: string): LedgerEntry => ({ kind: "told", topic });

function linesWritten({ after, hunks }: Change): LedgerEntry[] {
  return hunks
    .filter(({ added }) => added.first <= added.last)
    .map(({ added }) => ({ kind: "seen", line: added.first, text: after.lines.slice(added.first, added.last) }));
}

async function remarkOn(review: Review): Promise<Remark | undefined> {
  const { before, hunks } = review.change;
  if (!before?.text.trim() || hunks.length === 0) return undefined;
  const outline = await syntaxOutline(review.call, before);
  const unread = unreadLines(review, outline, hunks);
  return editRemark(review, { outline, unread, concerns: [] }, review.told);
}

/** A step that fails or outlasts the deadline has nothing to say, and the trace log says why. */
async function attempt<T>({ call: { signal }, ledger, change }: Review, step: string, work: () => Promise<T>) {
  try {
    signal.throwIfAborted();
    const expiry = new Promise<never>((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
    return await Promise.race([work(), expiry]);
  } catch (error) {
    ledger.trace({ event: "failure", step, path: change.after.absolute, message: messageOf(error) });
    return undefined;
  }
}
