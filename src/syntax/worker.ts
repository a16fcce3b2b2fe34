// A parser thread. Any failure ends it: after a WASM trap, a parser errs on valid code.
import { parentPort } from "node:worker_threads";
import { Parser } from "web-tree-sitter";
import { Grammar } from "./grammar.js";
import { JOBS, type JobMessage, type JobRequest } from "./jobs.js";

await Parser.init();
const grammars = new Map<string, Grammar>();
const send = (message: JobMessage) => parentPort?.postMessage(message);

parentPort?.on("message", ({ job, input, language, load }: JobRequest) => {
  if (load) {
    grammars.set(language, new Grammar(load.language, load.wasm));
    send({ started: true });
  }
  const grammar = grammars.get(language);
  if (!grammar) throw new Error(`${language} was never loaded`);
  send({ output: JOBS[job](grammar, input as never) });
});
