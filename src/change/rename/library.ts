// Refuses to rename what a dependency declares, such as a method that overrides a library's.
import type { Call } from "../../engine/call.js";
import { libraryPlace } from "../../lsp/libraries.js";
import type { ServerSession } from "../../lsp/session.js";
import type { ServerLocation, TextEdit } from "../../lsp/types.js";
import { syntaxOutline } from "../../outline/outline-of.js";
import type { NameUse } from "../../references/text-matches.js";
import { indentOf } from "../edit/indent.js";
import { refusal, spliced } from "../plan.js";

export async function checkNotOfLibrary(
  call: Call,
  session: ServerSession,
  target: NameUse,
  edits: readonly TextEdit[],
) {
  const isOutside = ({ absolute }: ServerLocation) =>
    !call.engine.workspace.fence.contains(absolute) || absolute.split(/[\\/]/).includes("node_modules");
  const outside = [...edits, ...(await inheritedInPython(call, target))].find(isOutside);
  if (!outside) return;
  const where = libraryPlace(session.server, outside.absolute) ? "a library" : "a file outside the workspace";
  throw refusal(`${target.name} cannot be renamed, since ${where} declares that name`, "Keep the name.");
}

/**
 * Python does not mark overrides and pyright lists none from libraries, so ask for the definition of `super().name`.
 */
async function inheritedInPython(call: Call, { file, name, line }: NameUse): Promise<ServerLocation[]> {
  const { engine, signal } = call;
  const { language, units } = await syntaxOutline(call, file);
  const method = units.find(({ role, nameAt }) => role === "method" && file.lines.lineAt(nameAt) === line);
  if (language !== "python" || !method) return [];
  const head = `${indentOf(file.lines.slice(line))}def _(self): super().`;
  const start = file.lines.startOf(method.readLine);
  const snapshot = engine.workspace.snapshot();
  const probe = snapshot.overlay(file.path, spliced(file, [{ start, end: start, text: `${head}${name}\n` }]));
  const session = await engine.servers.session(probe, { semantic: "wait", snapshot, signal });
  const found = session.ok
    ? await session.value.definition(probe, { line: method.readLine, column: head.length + 1 })
    : session;
  return found.ok ? found.value : [];
}
