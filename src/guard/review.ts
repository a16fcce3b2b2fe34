// The entry point for every host: decides whether a write or an edit may go ahead.

import { once } from "node:events";
import { type CallOptions, withCall } from "../engine/call.js";
import type { Engine } from "../engine/engine.js";
import { messageOf, SightlineError } from "../model/errors.js";
import { timeoutSignal } from "../model/timeout.js";
import type { Snapshot } from "../workspace/snapshot.js";
import type { SourceFile } from "../workspace/source-file.js";
import { type Change, hunksBetween, type Replacement } from "./change.js";
import type { HostRead } from "./edit/concern.js";
import { bodyNote, editGate, type GateResult, lifecycleNote, needsNewFacts, type Review, syntaxGate } from "./gates.js";
import type { FollowUp, Ledger } from "./ledger/ledger.js";
import type { LedgerEntry } from "./ledger/records.js";

export interface Proposal {
  path: string;
  /** The whole file as the host would write it. */
  text: string;
  replacements: readonly Replacement[];
  /** By absolute path, the text of files with edits that were approved but have not run yet. */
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
  /** Computes the note for the edit's result. This is slower than the verdict, and can run after the edit. */
  followUp(): Promise<FollowUp>;
}

export type Verdict = Passed | { stop: string };

type Gate = "syntax" | "edit" | "lifecycle";
type Gates = Partial<Record<Gate, (review: Review) => Promise<GateResult | undefined>>>;
type NamedGateResult = GateResult & { gate: string };

export async function reviewEdit(engine: Engine, host: Host, proposal: Proposal): Promise<Verdict> {
  const [earlier, later] = [engine.workspace.snapshot(), engine.workspace.snapshot()];
  const change = changeOf(engine, earlier, later, proposal);
  if (!change) return { written: [], followUp: async () => ({ entries: [] }) };
  const consult = (gates: Gates): Promise<NamedGateResult[]> =>
    withCall(engine, host, (unbounded) => {
      const signal = AbortSignal.any([unbounded.signal, timeoutSignal(engine.workspace.settings.limits.gateMs)]);
      const call = { ...unbounded, signal, snapshot: earlier };
      return runGates(
        { call, later: { ...call, snapshot: later }, change, ledger: host.ledger, hostRead: host.read },
        gates,
      );
    });

  const verdict = consult({ syntax: syntaxGate, edit: editGate });
  // Parse the new text in parallel. Few edits are stopped, so waiting for the verdict first would waste time.
  if (engine.syntax.pool.size > 1 && needsNewFacts(engine))
    void Promise.allSettled([engine.syntax.factsOf(change.after)]);
  const gateResults = await verdict;
  const isStop = ({ action }: GateResult) => action !== "note";
  // Record both gates' pauses together, or the retry that one allows would be stopped by the other.
  host.ledger.add(change.after.absolute, gateResults.filter(isStop).flatMap(topicsOf));
  // A pause that cannot be recorded would repeat forever, so let the edit through.
  const { failure } = host.ledger;
  const results = gateResults.map((result) =>
    failure && result.action === "pause" ? unchecked(result.gate, failure) : result,
  );
  if (results.some(isStop)) return { stop: textOf(results.filter(isStop)) };
  return {
    written: linesWritten(change),
    async followUp() {
      // Run both at once: one mostly waits for the index while the other computes.
      const added = await Promise.all([consult({ lifecycle: lifecycleNote }), consult({ edit: bodyNote })]);
      const notes = [...results, ...added.flat()];
      const faults = engine.workspace.settingsProblems.map(
        (problem) => `The gates ignored an invalid setting in ${problem}.`,
      );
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

/** Runs each gate in turn. One that fails or times out adds a note instead. */
async function runGates(review: Review, gates: Gates): Promise<NamedGateResult[]> {
  const { call, ledger, change } = review;
  const results: NamedGateResult[] = [];
  for (const [gate, judge] of Object.entries(gates)) {
    if (Reflect.get(call.engine.workspace.settings.gates ?? {}, gate) === "off") continue;
    try {
      call.signal.throwIfAborted();
      const expiry = once(call.signal, "abort").then(() => Promise.reject(call.signal.reason));
      const result = await Promise.race([judge(review), expiry]);
      if (result) results.push({ ...result, gate });
      if (result?.action === "refuse") break;
    } catch (error) {
      ledger.trace({ event: "failure", path: change.after.absolute, gate, message: messageOf(error) });
      results.push(
        unchecked(
          gate,
          call.signal.aborted ? "it ran out of time (limits.gateMs)" : (ledger.failure ?? messageOf(error)),
        ),
      );
    }
  }
  return results;
}

function unchecked(gate: string, cause: string): NamedGateResult {
  return { gate, action: "note", text: `The ${gate} gate did not check this edit: ${cause}.` };
}

const textOf = (results: readonly GateResult[]) => [...new Set(results.flatMap(({ text }) => text || []))].join("\n");

function topicsOf({ topics = [] }: GateResult): LedgerEntry[] {
  return topics.map((topic) => ({ kind: "told", topic }));
}

function linesWritten({ after, hunks }: Change): LedgerEntry[] {
  return hunks
    .filter(({ added }) => added.first <= added.last)
    .map(({ added }) => ({ kind: "seen", line: added.first, text: after.lines.slice(added.first, added.last) }));
}
