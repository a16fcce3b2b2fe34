// Moves a file or folder, and updates its own imports and those of its importers.
import { existsSync, lstatSync } from "node:fs";
import path from "node:path";
import type { Call } from "../../engine/call.js";
import type { Language } from "../../languages/language.js";
import { isFile, isFolder } from "../../resolve/modules/strategy.js";
import { findText, listFiles } from "../../search/ripgrep.js";
import { afterMoves, editedFile, newFile, type Plan, type PlannedFile, type PlannedMove, refusal } from "../plan.js";
import { listPlaces } from "../uses.js";
import { checkMovable, entriesUnder, missingFolders } from "../writer/permission.js";
import { updateGoImports } from "./go-imports.js";
import { updateNodeImports } from "./node-specifiers.js";
import { updatePythonImports } from "./python-imports.js";
import { absoluteName, modulePathOf, PACKAGE_FILE } from "./python-names.js";
import type { ImportUpdate } from "./relocation.js";

/** By the language's module resolution strategy. */
const UPDATES: Readonly<Record<string, ImportUpdate>> = {
  node: updateNodeImports,
  dotted: updatePythonImports,
  folder: updateGoImports,
};
/** Files that contain JavaScript imports, but that no grammar parses as code. */
const WITH_NODE_IMPORTS = /\.(astro|mdx)$/;

const SUPPORTED = ["typescript", "javascript", "python", "go"];

function updateFor({ engine: { languages } }: Call, file: string): ImportUpdate | undefined {
  if (WITH_NODE_IMPORTS.test(file)) return updateNodeImports;
  const language = languages.forPath(file);
  const isLike = (name: string) => language && languages.familyOf(language.name) === languages.familyOf(name);
  return SUPPORTED.some(isLike) ? UPDATES[language?.modules?.strategy ?? ""] : undefined;
}

export async function planFileMove(call: Call, given: string, destination: string, force = false): Promise<Plan> {
  const { workspace } = call.engine;
  const move = moveOf(call, given, destination);
  checkMovable(workspace.fence, move);
  const moving = entriesUnder(move.from.absolute).filter((each) => isFile(each) && !lstatSync(each).isSymbolicLink());
  const notes = unsupported(call, move, moving, force);
  const relocation = {
    call,
    modules: call.engine.modules(call.snapshot),
    moved: (each: string) => afterMoves([move], each),
  };
  // JavaScript can import a file of any kind.
  const updates = new Set([updateNodeImports, ...moving.map((each) => updateFor(call, each))]);
  const concerns = (file: string) => updateFor(call, file) !== undefined && updates.has(updateFor(call, file));
  const listed = await listFiles(workspace, { accept: concerns, signal: call.signal });
  const ignored = isFolder(move.from.absolute) ? [] : [move.from.path].filter(concerns);
  const files: PlannedFile[] = [];
  for (const each of new Set([...listed.files, ...ignored])) {
    call.signal.throwIfAborted();
    const file = call.snapshot.tryRead(each);
    if (!file.ok) notes.push(`not updated: ${file.reason}`);
    const splices = file.ok ? await updateFor(call, each)?.(relocation, file.value) : undefined;
    if (file.ok && splices?.length) files.push(editedFile(file.value, splices));
  }
  if (updates.has(updatePythonImports)) files.push(...packageFilesFor(call, move.to.absolute));
  notes.push(...listed.gaps.map((gap) => `not updated: ${gap}`), ...(await mentions(call, move, files)));
  return { title: `move ${move.from.path} to ${move.to.path}`, files, moves: [move], notes };
}

/** As with `mv`, a destination that is a folder or ends in a slash means "into that folder". */
function moveOf({ engine: { workspace } }: Call, given: string, destination: string): PlannedMove {
  const { fence } = workspace;
  const from = fence.locate(given);
  if (lstatSync(path.resolve(fence.root, given)).isSymbolicLink()) {
    throw refusal(`${given} is a link to ${from.path}`, "Move that, or move the link by hand.");
  }
  const named = fence.place(destination);
  const isInto = isFolder(named.absolute) || (/[\\/]$/.test(destination) && !isFolder(from.absolute));
  return {
    from,
    to:
      isInto && named.absolute !== from.absolute
        ? fence.place(path.join(named.absolute, path.basename(from.absolute)))
        : named,
  };
}

function unsupported(call: Call, { from, to }: PlannedMove, moving: readonly string[], force: boolean): string[] {
  const { languages } = call.engine;
  const hasImports = (language: Language | undefined) =>
    language?.modules !== undefined || language?.scopes.implicitSelf;
  const other = moving.find((each) => !updateFor(call, each) && hasImports(languages.forPath(each)));
  const leavesPackage =
    updateFor(call, from.path) === updateGoImports &&
    isFile(from.absolute) &&
    path.dirname(from.absolute) !== path.dirname(to.absolute);
  const problem = leavesPackage
    ? `${from.path} would leave its Go package, and the uses of its names are not updated`
    : other && `Imports are not updated for ${languages.forPath(other)?.name} files`;
  if (problem && !force) throw refusal(problem, "Set force to move it anyway.");
  return problem ? [problem] : [];
}

/** A new folder inside a Python package is a package too. */
export function packageFilesFor({ engine }: Call, destination: string): PlannedFile[] {
  const folders = missingFolders(destination);
  const isInPackage = folders[0] !== undefined && existsSync(path.join(path.dirname(folders[0]), PACKAGE_FILE));
  const wanted = (isInPackage ? folders : []).map((folder) => path.join(folder, PACKAGE_FILE));
  return wanted.filter((each) => each !== destination).map((each) => newFile(engine.workspace.fence.place(each), ""));
}

/** A note on settings, documents and strings that still have the old path. */
async function mentions(call: Call, { from }: PlannedMove, files: readonly PlannedFile[]): Promise<string[]> {
  const isModule =
    /^[\w/]+(\.py)?$/.test(from.path) && existsSync(path.join(path.dirname(from.absolute), PACKAGE_FILE));
  const names = [from.path, ...(isModule ? [absoluteName(modulePathOf(from.absolute))] : [])].filter(
    (name) => /[./]/.test(name) && !/[\r\n]/.test(name),
  );
  if (names.length === 0) return [];
  const { matches } = await findText(
    call.engine.workspace,
    { pattern: names, wholeWord: true, signal: call.signal },
    { limit: 500 },
  );
  const left = matches.filter(
    ({ path, text }) =>
      files
        .find(({ after }) => after.path === path)
        ?.after.text.split("\n")
        .includes(text) ?? true,
  );
  return left.length > 0 ? [`the old name is left in ${listPlaces(left)}`] : [];
}
