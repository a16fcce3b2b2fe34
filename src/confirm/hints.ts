// Finds callees that the lifecycle analysis could not resolve, at calls that take a callback or a short-lived value.
import type { Hint, Program } from "../lifecycle/program.js";
import { type CallSite, isFunction } from "../lifecycle/values/graph.js";
import { isFirm } from "../resolve/edge.js";
import type { Edges } from "../resolve/edges.js";
import type { FunctionId } from "../syntax/flow-facts.js";
import type { Confirmer } from "./confirmer.js";

const MAX_REQUESTS = 60;

function hint({ file, call }: CallSite, path: string | undefined, fn: FunctionId | undefined): Hint[] {
  if (path === undefined || fn === undefined) return [];
  return [{ path: file.path, call: file.flow.calls.indexOf(call), target: { path, fn } }];
}

/** Asks only a server that is already running. */
export async function hintsFromServer(program: Program, confirmer: Confirmer): Promise<Hint[]> {
  const [first] = program.subjects;
  if (!first || !(await confirmer.session(first.source, false)).ok) return [];
  const hints = program
    .openCalls()
    .filter(({ file, call }) => file.place(call.callee).base !== undefined)
    .slice(0, MAX_REQUESTS)
    .map(async (site) => {
      const { source } = site.file;
      const session = await confirmer.session(source, false);
      const found = session.ok ? await confirmer.definitions(session.value, source, site.call.nameAt) : session;
      return (found.ok ? found.value : []).flatMap(({ file, unit }) => hint(site, file?.path, unit?.fn));
    });
  return (await Promise.all(hints)).flat();
}

/** The index also knows overrides and implementations in files that the analysed ones do not import. */
export function hintsFromIndex(program: Program, edges: Edges): Hint[] {
  const { files } = edges.resolver;
  const methodCalls = program.subjects.flatMap((file) =>
    file.flow.calls
      .filter((call) => file.place(call.callee).base !== undefined && file.modelled(call).length === 0)
      .filter((call) => call.arguments.some(({ place = -1 }) => file.valuesOf(place).some(isFunction)))
      .map((call) => ({ file, call })),
  );
  return methodCalls.flatMap((site) => {
    const linked = files.at(site.file.path);
    const { line, column } = site.file.source.lines.positionAt(site.call.nameAt);
    const stored = linked?.sites.find(([, usage, ...at]) => usage === "call" && at[0] === line && at[1] === column);
    const known = site.file.invocationsAt(site.call).map(({ target }) => `${target.file.path}:${target.id}`);
    return (linked && stored ? edges.callsAmong(edges.fromSite(linked, stored).filter(isFirm)) : [])
      .flatMap(({ target }) => hint(site, target.path, files.unitOf(target)?.fn))
      .filter(({ target }) => !known.includes(`${target.path}:${target.fn}`));
  });
}
