// Applies a plan: checks permissions and syntax, writes it, and reports the problems that it introduced.
import type { Call } from "../engine/call.js";
import { hunksBetween } from "../guard/change.js";
import { syntaxNote } from "../guard/syntax/message.js";
import { syntaxVerdict } from "../guard/syntax/verdict.js";
import { messageOf } from "../model/errors.js";
import type { Finding } from "../model/finding.js";
import { type Result, resultWith, type Semantic } from "../model/result.js";
import { timeoutSignal } from "../model/timeout.js";
import { syntaxOutline } from "../outline/outline-of.js";
import { diffBetween, diffOfMove, type FileDiff } from "./diff.js";
import { filesToCheck, introduced, type Survey, survey } from "./findings.js";
import { afterMoves, type Plan, type PlannedFile, refusal, reversed } from "./plan.js";
import { listPlaces } from "./uses.js";
import { entriesUnder } from "./writer/permission.js";
import { entryFor, writePlan } from "./writer/writer.js";

export interface ApplyOptions {
  dryRun?: boolean;
  /** Writes despite a syntax error that is only likely, and despite type errors where `preservesBehaviour` is set. */
  force?: boolean;
  semantic?: Semantic;
  /** The change must not alter behaviour, so it is refused if it introduces a type error. */
  preservesBehaviour?: boolean;
}

export interface ChangeResult extends Result {
  applied: boolean;
  changes: FileDiff[];
  /** The edited and new units, with their handles after the change. */
  handles: { path: string; handle: string; line: number }[];
  /** Only those that the change introduced. */
  findings: Finding[];
}

export const NO_CHANGE = { applied: false, changes: [], handles: [], findings: [] };

export async function applyPlan(call: Call, proposed: Plan, options: ApplyOptions): Promise<ChangeResult> {
  // A search that ran out of time may have left the plan incomplete.
  call.signal.throwIfAborted();
  const { fence } = call.engine.workspace;
  const plan = { ...proposed, files: proposed.files.filter(({ before, after }) => before?.text !== after.text) };
  const { files, moves = [] } = plan;
  if (files.length + moves.length === 0) {
    return {
      ...resultWith([], ["nothing changed: the new text is the same as the old"]),
      ...structuredClone(NO_CHANGE),
    };
  }
  entryFor(fence, plan);
  const notes = [...(plan.notes ?? [])];
  for (const file of files) notes.push(...(await syntaxGate(call, file, options)));
  const pathAfter = ({ after }: PlannedFile) => fence.display(afterMoves(moves, after.absolute));
  const changes = [
    ...moves.map(diffOfMove),
    ...files.map((file) => ({ path: pathAfter(file), edits: file.edits, diff: diffBetween(file.before, file.after) })),
  ];
  if (options.dryRun) return { ...resultWith([], notes), applied: false, changes, handles: [], findings: [] };

  const handles = await Promise.all(files.map((file) => handlesIn(call, plan, file, pathAfter(file))));
  const findings = await writeAndCheck(call, plan, options, notes);
  return { ...resultWith([], notes), applied: true, changes, handles: handles.flat(), findings };
}

async function syntaxGate(call: Call, { before, after }: PlannedFile, { force }: ApplyOptions): Promise<string[]> {
  const mode = call.engine.workspace.settings.gates?.syntax;
  const change = { before, after, hunks: before ? hunksBetween(before.text, after.text) : [], replacements: [] };
  const verdict = mode === "off" ? undefined : await syntaxVerdict(call, change);
  if (!verdict) return [];
  const { confidence } = verdict;
  const errors = syntaxNote(change, verdict);
  if (mode === "warn" || confidence === "doubtful" || (force && confidence === "likely")) return [errors];
  const remedy = confidence === "likely" ? "Correct the text or, if it is valid, set force." : "Correct the text.";
  throw refusal("Nothing was written, since the code would not parse", `${remedy} With this change, ${errors}`);
}

/** The plan's subjects that still exist, and the outermost new units. */
async function handlesIn(call: Call, { subjects = [] }: Plan, { before, after }: PlannedFile, path: string) {
  const [old, now] = await Promise.all([before && syntaxOutline(call, before), syntaxOutline(call, after)]);
  const known = new Set(old?.units.map(({ handle }) => handle));
  const isSubject = (handle: string) => subjects.some((each) => each.path === after.path && each.handle === handle);
  return now.units
    .filter((unit) => {
      const isNew = !known.has(unit.handle) && now.ancestorsOf(unit).every(({ handle }) => known.has(handle));
      return isSubject(unit.handle) || (isNew && !unit.minor);
    })
    .map(({ handle, startLine }) => ({ path, handle, line: startLine }));
}

async function writeAndCheck(call: Call, plan: Plan, options: ApplyOptions, notes: string[]): Promise<Finding[]> {
  const { workspace } = call.engine;
  const { fence } = workspace;
  const { files, moves = [] } = plan;
  const { semantic = "wait" } = options;
  // Give the first check half of the time, leaving the rest for the write and the second check.
  const signal = AbortSignal.any([call.signal, timeoutSignal(workspace.settings.limits.callMs / 2)]);
  const moved = moves.flatMap(({ from }) => entriesUnder(from.absolute)).map((each) => fence.display(each));
  const changed = [
    ...files.map(({ after }) => after.path),
    ...moved.filter((path) => call.engine.languages.forPath(path)),
  ];
  const checked = await filesToCheck({ ...call, signal }, [...new Set(changed)]);
  const baseline = await survey({ ...call, signal }, checked.paths, semantic);
  notes.push(...checked.notes, ...baseline.notes);
  const compared = (later: Survey) => {
    notes.push(...later.notes);
    const isNew = (absolute: string) => files.some(({ before, after }) => !before && after.absolute === absolute);
    return introduced(baseline, later, (absolute) =>
      isNew(absolute) ? undefined : afterMoves(reversed(moves), absolute),
    );
  };

  const coversAllChanges =
    moves.length === 0 && files.every(({ before }) => before && checked.paths.includes(before.path));
  let findings: Finding[] | undefined;
  if (options.preservesBehaviour && coversAllChanges) {
    const snapshot = workspace.snapshot();
    for (const { after } of files) snapshot.overlay(after.path, after.text);
    findings = compared(await survey({ ...call, snapshot }, checked.paths, semantic));
    const errors = findings.filter(({ source }) => source === "lsp");
    if (errors[0] && !options.force) {
      const problem = `It would introduce type errors at ${listPlaces(errors)}: ${errors[0].message.replace(/\.$/, "")}`;
      throw refusal(problem, "Nothing was written. Remove the cause, or set force.");
    }
  }
  notes.push(...(await writePlan(fence, plan, call.cancelled)));
  try {
    const paths = checked.paths.map((path) => afterMoves(moves, fence.place(path).absolute));
    return findings ?? compared(await survey({ ...call, snapshot: workspace.snapshot() }, paths, semantic));
  } catch (error) {
    // The change is already written, and throwing would suggest that it is not.
    notes.push(`the change was not checked: ${messageOf(error)}`);
    return [];
  }
}
