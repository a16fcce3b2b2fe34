import type { Command } from "commander";
import type { Finding } from "../../../model/finding.js";
import { count } from "../../../model/text.js";
import type { Findings } from "../../../tools/diagnostics/index.js";
import { withOneShot } from "../one-shot.js";
import { examples, formatOf, words } from "../options.js";
import { print, printJson } from "../output.js";

const FAILED = 1;
const PAGE = 5_000;

interface Options {
  sources: string[];
  info?: boolean;
  explain?: string;
  since?: string;
  tracked?: boolean;
}

export function checkCommand(program: Command): void {
  program
    .command("check")
    .description(
      "find lifecycle bugs; exits 1 on a warning, an error or code left unchecked. Also takes --format sarif",
    )
    .argument("[paths...]", "files and folders; the whole project by default")
    .option("--sources <list>", "any of lifecycle, syntax and lsp", words, ["lifecycle"])
    .option("--since <revision>", "only what is new since this git revision")
    .option("--tracked", "leave out the files that git does not track")
    .option("--info", "in text and SARIF, also list findings that are only informational")
    .option("--explain <rule>", "say what a rule reports and how to fix it, and check nothing")
    .addHelpText("after", examples("check", "check index.ts --format sarif", "check --explain stale-value"))
    .action(async (paths: string[], { sources, since, tracked, info, explain: rule }: Options, command: Command) => {
      if (rule !== undefined) {
        const { explain, ruleNamed } = await import("../../../lifecycle/explain.js");
        return print(explain(ruleNamed(rule)));
      }
      const format = formatOf(command, "sarif");
      const { result, root } = await withOneShot(command, { paths }, async ({ call, typedPath, root }) => {
        const args = { paths: paths.length > 0 ? paths.map(typedPath) : ["."], sources, since, tracked, limit: PAGE };
        const ask = async (offset: number) => (await call("diagnostics", { ...args, offset })).result as Findings;
        const all = await ask(0);
        for (let offset = PAGE; offset < all.total; offset += PAGE) all.findings.push(...(await ask(offset)).findings);
        return { result: all, root };
      });
      const serious = result.findings.filter(({ severity }) => severity !== "info");
      const findings = info ? result.findings : serious;
      if (format === "json") printJson(result);
      else if (format === "sarif") printJson((await import("../sarif.js")).sarifOf({ ...result, findings }, root));
      else print([...findings.map(describe), summaryOf(result, serious.length, info)].join("\n"));
      if (serious.length > 0 || result.status !== "complete") process.exitCode = FAILED;
    });
}

/** Every location is printed as `path:line`, so that a terminal or a CI log can link it. */
function describe({ path, line, severity, rule, message, context, subject, hops = [] }: Finding): string {
  const holder = subject && hops.length > 0 ? [`${subject.path}:${subject.startLine} ${subject.handle}`] : [];
  const chain = [...holder, ...hops.map((hop) => `${hop.path}:${hop.line} ${hop.step}`)];
  const branches = chain.map((step, index) => `    ${index === chain.length - 1 ? "└" : "├"} ${step}`);
  return [`${path}:${line} ${severity} [${rule}] ${message}`, `    ${context}`, ...branches, ""].join("\n");
}

function summaryOf({ total, notes, status }: Findings, serious: number, info = false): string {
  const minor = total > serious ? `; ${total - serious} informational${info ? "" : " (--info lists them)"}` : "";
  const label = status === "complete" ? "note" : status;
  const found = serious === 0 ? "no problems" : count(serious, "problem");
  const scope = status === "partial" ? " in what was checked" : "";
  const verdict = status === "unavailable" ? [] : [found + scope + minor];
  return [...verdict, ...notes.map((note) => `${label}: ${note}`)].join("\n");
}
