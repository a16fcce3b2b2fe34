import type { Command } from "commander";
import type { ImpactResult } from "../../../tools/impact/result.js";
import { printable } from "../../terminal.js";
import { answer, ask } from "../answer.js";
import { examples, formatOf, semanticOption } from "../options.js";
import { print, printJson } from "../output.js";

const FAILED = 1;

export function impactCommand(program: Command): void {
  program
    .command("impact")
    .description("show what a change touches and breaks, and which tests to run")
    .usage("[options] [[path] symbol]")
    .argument("[target]", "a symbol that is about to change, or the path that holds it; else the uncommitted changes")
    .argument("[symbol]", "a name or handle")
    .option("--since <revision>", "everything since this git revision")
    .option("--tests", "print only the paths of the tests, nearest first")
    .addOption(semanticOption())
    .addHelpText("after", examples("impact scheduleIdleReset", "impact handleTurnEnd --format json"))
    .action(
      async (target: string | undefined, symbol: string | undefined, given: { tests?: boolean }, command: Command) => {
        const { tests, ...options } = given;
        const args = { ...(symbol === undefined ? { symbol: target } : { path: target, symbol }), ...options };
        if (!tests) return answer(command, "impact", args);
        const format = formatOf(command);
        const reply = await ask(command, "impact", args);
        const result = reply.result as ImpactResult;
        const paths = result.tests.map(({ path }) => path);
        if (format === "json") printJson(paths);
        else if (paths.length > 0) print(paths.join("\n"));
        // An empty list must not pass for "nothing to run" when the answer is not known.
        const isUnknown = paths.length === 0 && result.status !== "complete";
        const notes = "candidates" in result ? [reply.text()] : result.notes.map((note) => `note: ${note}`);
        for (const note of notes) process.stderr.write(`${printable(note)}\n`);
        if (isUnknown) process.exitCode = FAILED;
      },
    );
}
