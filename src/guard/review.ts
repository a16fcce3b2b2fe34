// The one way in for every host: what is to happen to a write or an edit.

import { once } from "node:events";
import { type CallOptions, withCall } from "../engine/call.js";
import type { Engine } from "../engine/engine.js";
import { messageOf, SightlineError } from "../model/errors.js";
import { timeoutSignal } from "../model/timeout.js";
import type { Snapshot } from "../workspace/snapshot.js";
import type { SourceFile } from "../workspace/source-file.js";
import { type Change, hunksBetween, type Replacement } from "./change.js";
import type { HostRead } from "./edit/concern.js";
import { bodyNote, editGate, lifecycleNote, needsNewFacts, type Review, type Say, syntaxGate } from "./gates.js";
import type { Ledger, Sequel } from "./ledger/ledger.js";
import type { LedgerEntry } from "./ledger/records.js";

export interface Proposal {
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

/** An edit that may go ahead. */
export interface Passed {
  stop?: undefined;
  /** The lines that it writes, for the ledger. */
  written: LedgerEntry[];
  /** Works out the note for its result. That takes longer than the verdict, and may wait until the edit has run. */
  sequel(): Promise<Sequel>;
}

export type Verdict = Passed | { stop: string };

type Gate = "syntax" | "edit" | "lifecycle";
type Gates = Partial<Record<Gate, (review: Review) => Promise<Say | undefined>>>;
type Heard = Say & { gate: string };

export async function reviewEdit(engine: Engine, host: Host, proposal: Proposal): Promise<Verdict> {
  const [earlier, later] = [engine.workspace.snapshot(), engine.workspace.snapshot()];
  const change = changeOf(engine, earlier, later, proposal);
  if (!change) return { written: [], sequel: async () => ({ entries: [] }) };
  const consult = (gates: Gates): Promise<Heard[]> =>
    withCall(engine, host, (unbounded) => {
      const signal = AbortSignal.any([unbounded.signal, timeoutSignal(engine.workspace.settings.limits.gateMs)]);
      const call = { ...unbounded, signal, snapshot: earlier };
      return hear(
        { call, later: { ...call, snapshot: later }, change, ledger: host.ledger, hostRead: host.read },
        gates,
      );
    });

  const verdict = consult({ syntax: syntaxGate, edit: editGate });
  // A second parser starts on the new text at once. To await the verdict would slow every edit, and few are stopped.
  if (engine.syntax.pool.size > 1 && needsNewFacts(engine))
    void Promise.allSettled([engine.syntax.factsOf(change.after)]);
  const heard = await verdict;
  const isStop = ({ force }: Say) => force !== "note";
  // Both gates pause together, or the call that one promised to let pass would be stopped by the other.
  host.ledger.add(change.after.absolute, heard.filter(isStop).flatMap(topicsOf));
  // A pause that cannot be recorded would come again and again.
  const { failure } = host.ledger;
  const says = heard.map((say) => (failure && say.force === "pause" ? unjudged(say.gate, failure) : say));
  if (says.some(isStop)) return { stop: textOf(says.filter(isStop)) };
  return {
    written: linesWritten(change),
    async sequel() {
      // One mostly waits for the index while the other computes.
      const added = await Promise.all([consult({ lifecycle: lifecycleNote }), consult({ edit: bodyNote })]);
      const notes = [...says, ...added.flat()];
      const faults = engine.workspace.settingsProblems.map((problem) => `The gates passed over a fault in ${problem}.`);
      return {
        entries: notes.flatMap(topicsOf),
        note: [textOf(notes), ...faults].filter(Boolean).join("\n") || undefined,
      };
    },
  };
}

/** Undefined for a file that Sightline does not read: outside the workspace, denied, binary or too large. */
function changeOf(engine: Engine, earlier: Snapshot, later: Snapshot, proposal: Proposal): Change | undefined {
  const { path, text, replacements, pending = [] } = proposal;
  const { fence, settings } = engine.workspace;
  if (Buffer.byteLength(text) > settings.limits.fileBytes) return undefined;
  for (const [absolute, planned] of pending) {
    if (fence.allows(absolute)) for (const each of [earlier, later]) each.overlay(absolute, planned);
  }
  let before: SourceFile | undefined;
  try {
    before = earlier.read(fence.place(path).absolute);
  } catch (error) {
    if (!(error instanceof SightlineError)) throw error;
    if (error.code !== "not-found") return undefined;
  }
  const after = later.overlay(path, text);
  return { before, after, hunks: before ? hunksBetween(before.text, after.text) : [], replacements };
}

/** Asks each gate in turn. One that fails or outlasts the deadline says so. */
async function hear(review: Review, gates: Gates): Promise<Heard[]> {
  const { call, ledger, change } = review;
  const says: Heard[] = [];
  for (const [gate, judge] of Object.entries(gates)) {
    if (Reflect.get(call.engine.workspace.settings.gates ?? {}, gate) === "off") continue;
    try {
      call.signal.throwIfAborted();
      const expiry = once(call.signal, "abort").then(() => Promise.reject(call.signal.reason));
      const say = await Promise.race([judge(review), expiry]);
      if (say) says.push({ ...say, gate });
      if (say?.force === "refuse") break;
    } catch (error) {
      ledger.trace({ event: "failure", path: change.after.absolute, gate, message: messageOf(error) });
      says.push(
        unjudged(
          gate,
          call.signal.aborted ? "it ran out of time (limits.gateMs)" : (ledger.failure ?? messageOf(error)),
        ),
      );
    }
  }
  return says;
}

function unjudged(gate: string, cause: string): Heard {
  return { gate, force: "note", text: `The ${gate} gate did not judge this edit: ${cause}.` };
}

const textOf = (says: readonly Say[]) => [...new Set(says.flatMap(({ text }) => text || []))].join("\n");

function topicsOf({ topics = [] }: Say): LedgerEntry[] {
  return topics.map((topic) => ({ kind: "told", topic }));
}

function linesWritten({ after, hunks }: Change): LedgerEntry[] {
  return hunks
    .filter(({ added }) => added.first <= added.last)
    .map(({ added }) => ({ kind: "seen", line: added.first, text: after.lines.slice(added.first, added.last) }));
}
