import type { Hint, Program } from "../lifecycle/program.js";
import type { Confirmer } from "./confirm.js";

const MOST_QUESTIONS = 60;

/** Asks a warm server for the callees that syntax could not find, where a callback or a short-lived value goes in. */
export async function hintsFor(program: Program, confirmer: Confirmer): Promise<Hint[]> {
  const [first] = program.subjects;
  if (!first || !(await confirmer.session(first.source, false)).ok) return [];
  const methodCalls = program.openCalls().filter(({ file, call }) => file.place(call.callee).base !== undefined);
  const hints = methodCalls.slice(0, MOST_QUESTIONS).map(async ({ file, call }): Promise<Hint[]> => {
    const session = await confirmer.session(file.source, false);
    const found = session.ok ? await confirmer.definitions(session.value, file.source, call.nameAt) : session;
    return (found.ok ? found.value : []).flatMap(({ outline, unit }) =>
      outline && unit?.fn !== undefined
        ? [{ path: file.path, call: file.flow.calls.indexOf(call), target: { path: outline.file.path, fn: unit.fn } }]
        : [],
    );
  });
  return (await Promise.all(hints)).flat();
}
