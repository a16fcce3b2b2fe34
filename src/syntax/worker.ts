// A parser thread. Any failure ends it: after a WASM trap, a parser errs on valid code.
import { parentPort } from "node:worker_threads";
import { Parser } from "web-tree-sitter";
import { Grammar } from "./grammar.js";
import { JOBS, type JobMessage, type JobRequest } from "./jobs.js";

await Parser.init();
const grammars = new Map<string, Grammar>();
const send = (message: JobMessage) => parentPort?.postMessage(message);

function offTheClock<T>(load: () => T): T {
  send({ clock: "stop" });
  const loaded = load();
  send({ clock: "start" });
  return loaded;
}

parentPort?.on("message", ({ job, input, language, load }: JobRequest) => {
  for (const each of load) {
    const guests = each.language.guests.flatMap(({ name }) => grammars.get(name) ?? []);
    grammars.set(each.language.name, new Grammar(each.language, each.wasm, guests, offTheClock));
  }
  if (load.length > 0) send({ clock: "start" });
  const grammar = grammars.get(language);
  if (!grammar) throw new Error(`${language} was never loaded`);
  send({ output: JOBS[job](grammar, input as never) });
});
