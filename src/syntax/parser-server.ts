// The process behind `ParserProcess`. It ends with its parent.
import type { Language } from "../languages/language.js";
import { ParserPool } from "./parser-pool.js";
import type { ProcessReply, ProcessRequest } from "./parser-process.js";
import { optimiseLater } from "./tuning.js";

optimiseLater();
const pool = new ParserPool(JSON.parse(process.argv[2] ?? ""));
const languages = new Map<string, Language>();

process.on("disconnect", () => process.exit());
// Ctrl-C reaches every process of a terminal. The host decides whether to end, and this process follows.
process.on("SIGINT", () => {});
// sightline-ignore unhandled-rejection: a fault here should end this process
process.on("message", async ({ id, job, language: given, input, priority }: ProcessRequest) => {
  const language = typeof given === "string" ? languages.get(given) : given;
  if (!language) throw new Error(`${given} was never sent`);
  languages.set(language.name, language);
  const outcome = await pool.run(job, language, input as never, priority);
  process.send?.({ id, outcome } satisfies ProcessReply);
});
