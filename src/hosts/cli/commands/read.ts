import { existsSync } from "node:fs";
import { extname } from "node:path";
import type { Command } from "commander";
import { SightlineError } from "../../../model/errors.js";
import { answer } from "../answer.js";
import { examples, integer, words } from "../options.js";

interface Options {
  kind?: string;
  context?: number;
  maxLines?: number;
}

/** `path:line` or `path:line:column`, as in a stack trace. A handle such as `a:b@12` does not match. */
const PLACE = /^(.+?):(\d+)(?::\d+)?:?$/;

export function readCommand(program: Command): void {
  program
    .command("read")
    .description("print one function, class or callback, by a line in it or by name")
    .usage("[options] <path>:<line>[-<line>] | [path] <symbol>")
    .argument("<target>", "path:line, a range, a name or handle, or the path that holds the symbol")
    .argument("[symbol]", "a name or handle")
    .option("--kind <kind>", "only this kind; with a line, widen to the nearest of these kinds, as function,class")
    .option("--context <n>", "lines to add before and after", integer)
    .option("--max-lines <n>", "show at most this many lines", integer)
    .addHelpText("after", examples("read index.ts:20", `read index.ts 'pi.on("turn_end")'`))
    .action((target: string, symbol: string | undefined, { kind, ...options }: Options, command: Command) => {
      if (symbol !== undefined) return answer(command, "read_symbol", { path: target, symbol, kind, ...options });
      const [, path, line] = PLACE.exec(target) ?? [];
      if (path === undefined && existsSync(target) && extname(target) !== "") {
        const fix = `Add a line or a symbol, or outline it with: sightline report ${target}`;
        throw new SightlineError("bad-argument", `${target} is a whole file`, fix);
      }
      if (path === undefined) return answer(command, "read_symbol", { symbol: target, kind, ...options });
      return answer(command, "read_enclosing", { path, line: Number(line), kinds: kind && words(kind), ...options });
    });
}
