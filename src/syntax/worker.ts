// A parser thread. Any failure ends it, since after a WASM trap a parser reports errors in valid code.
import { parentPort } from "node:worker_threads";
import { Grammar } from "./grammar.js";
import { JOBS, type JobMessage, type JobRequest } from "./jobs.js";
import { startRuntime } from "./runtime.js";

const runtime = await startRuntime();
const grammars = new Map<string, Grammar>();
const send = (message: JobMessage) => parentPort?.postMessage(message);

parentPort?.on("message", ({ job, input, language, load }: JobRequest) => {
  for (const each of load) {
    const guests = each.language.guests.flatMap(({ name }) => grammars.get(name) ?? []);
    grammars.set(each.language.name, new Grammar(runtime, each.language, each.wasm, guests));
  }
  if (load.length > 0) send({ loaded: true });
  const grammar = grammars.get(language);
  if (!grammar) throw new Error(`${language} was never loaded`);
  send({ output: JOBS[job](grammar, input as never) });
});
