// Renames through the language server, or through the index if no server is available.

import { coveredBy } from "../../confirm/verdict.js";
import type { Call } from "../../engine/call.js";
import type { ServerSession } from "../../lsp/session.js";
import type { ProposedChange } from "../../lsp/types.js";
import { SightlineError } from "../../model/errors.js";
import type { Outcome } from "../../model/result.js";
import { count } from "../../model/text.js";
import { type Rename, renameWithOverrides } from "../../references/rename.js";
import type { NameUse } from "../../references/text-matches.js";
import { type Plan, refusal } from "../plan.js";
import { planOfProposal } from "../proposal.js";
import { listUses } from "../uses.js";
import { editAt, renameByIndex } from "./by-index.js";
import { completed } from "./by-server.js";
import { checkNoCollision } from "./collisions.js";
import { checkNotOfLibrary } from "./library.js";

const NAME = /^[#@$]?[\p{L}_$][\p{L}\p{M}\p{N}_$'-]*[?!]?$/u;
const NAMING_CALL =
  /^\s*(\w+) = (?:\w+\.)?(?:TypeVar(?:Tuple)?|ParamSpec|NewType|NamedTuple|TypedDict|namedtuple)\(["']$/;

interface Renamed {
  change: ProposedChange;
  /** Where the old name stays in comments, strings and other languages. */
  mentions: NameUse[];
  notes: string[];
}

/** `force` goes ahead even if matches remain that the server could not resolve. */
export async function planRename(call: Call, target: NameUse, newName: string, force = false): Promise<Plan> {
  if (!NAME.test(newName)) throw new SightlineError("bad-argument", `${newName} is not a name`, "Give a plain name.");
  if (newName === target.name) {
    throw new SightlineError("bad-argument", `It is named ${newName} already`, "Give another newName.");
  }
  const { change, mentions, notes } = await renaming(call, target, newName, force);
  const own = mentions.filter((use) => namesItsVariable(use, change));
  const edits = [...change.edits, ...own.map((use) => editAt(use, newName))];
  const plan = planOfProposal(call, `rename ${target.name} to ${newName}`, { ...change, edits });
  await checkNoCollision(call, change.edits, target.name, newName);
  const left = listUses(mentions.filter((use) => !own.includes(use)));
  return { ...plan, notes: [...notes, ...(left ? [`left in comments, strings or other languages: ${left}`] : [])] };
}

/** The string in Python's `T = TypeVar("T")`, which must be the name of the variable. */
function namesItsVariable({ file, line, column, name }: NameUse, { edits }: ProposedChange): boolean {
  const isRenamed = edits.some(({ absolute, start }) => absolute === file.absolute && start.line === line);
  return isRenamed && NAMING_CALL.exec(file.lines.slice(line).slice(0, column - 1))?.[1] === name;
}

async function renaming(call: Call, target: NameUse, newName: string, force: boolean): Promise<Renamed> {
  const { engine, snapshot, signal } = call;
  call.progress({ message: "asking the language server" });
  const session = await engine.servers.session(target.file, { semantic: "wait", snapshot, signal });
  const asked = session.ok ? await askServer(call, session.value, target, newName) : session;
  signal.throwIfAborted();
  if (!asked.ok && session.ok && (await rejectsRename(session.value, target, newName))) {
    throw refusal(`${target.name} cannot be renamed: ${asked.reason}`, "Nothing was written.");
  }
  if (!session.ok || !asked.ok || asked.value.change.edits.length === 0) {
    const reason = asked.ok ? "the server proposed no edits" : asked.reason;
    const byIndex = await renameByIndex(call, target, newName);
    if (byIndex.ok) return { ...byIndex.value, notes: [`renamed by syntax alone (${reason})`] };
    throw refusal(
      `${target.name} cannot be renamed by syntax alone, since ${byIndex.reason}`,
      `It needs a language server: ${reason}.`,
    );
  }

  const { change, left, mentions } = await completed({ call, session: session.value, target, newName }, asked.value);
  await checkNotOfLibrary(call, session.value, target, change.edits);
  const leftBehind = `it leaves ${count(left.length, "match", "matches")} in code that may be uses: ${listUses(left)}`;
  const doubts = [...(left.length > 0 ? [leftBehind] : []), ...asked.value.gaps];
  if (doubts.length > 0 && !force) {
    throw refusal(
      `${target.name} was not renamed, since ${doubts.join("; ")}`,
      "Read those. If they are not uses, set force.",
    );
  }
  const limits = session.value.server.untrustedLimitHides ? session.value.trustNotes() : [];
  return { change, mentions, notes: [...doubts, ...limits] };
}

/** gopls renames the implementations of an interface's method, but only when it is asked about that method. */
async function askServer(
  call: Call,
  session: ServerSession,
  target: NameUse,
  newName: string,
): Promise<Outcome<Rename>> {
  const direct = await renameWithOverrides(call, session, target, newName);
  const related = direct.ok ? undefined : await session.implementation(target.file, target);
  for (const { absolute, start } of related?.ok ? related.value : []) {
    const file = call.snapshot.tryRead(absolute);
    const other = file.ok
      ? await renameWithOverrides(call, session, { ...target, ...start, file: file.value }, newName)
      : file;
    if (other.ok && coveredBy(other.value.change.edits)(target.file.absolute, target)) return other;
  }
  return direct;
}

/** Whether the server knows the symbol and can rename, but rejects this rename. The index must not overrule that. */
async function rejectsRename(session: ServerSession, target: NameUse, newName: string): Promise<boolean> {
  if (!session.operations().includes("renamePreview")) return false;
  const known = await session.references(target.file, target);
  return known.ok && known.value.length > 0 && !(await session.rename(target.file, target, newName)).ok;
}
