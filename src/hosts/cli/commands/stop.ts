import type { Command } from "commander";
import { count } from "../../../model/text.js";
import { realRoot } from "../../../workspace/root.js";
import { endDaemon } from "../../daemon/connection.js";
import { allRecords } from "../../daemon/records.js";
import { rootsAt } from "../../roots.js";
import { examples, formatOf, rootFlagsOf } from "../options.js";
import { print, printJson } from "../output.js";

export function stopCommand(program: Command): void {
  program
    .command("stop")
    .description("end the project's shared engine and its language servers")
    .option("--all", "stop every project's engine, which is the default outside a project")
    .addHelpText("after", examples("stop", "stop --all"))
    .action(async ({ all }: { all?: boolean }, command: Command) => {
      const format = formatOf(command);
      const roots = all ? undefined : rootsAt(process.cwd(), rootFlagsOf(command))?.map(realRoot);
      const chosen = allRecords().filter(({ record }) => roots?.some((root) => record.roots.includes(root)) ?? true);
      const outcomes = await Promise.all(chosen.map(({ file, record }) => endDaemon(file, record, "stop")));
      const pidsOf = (outcome: string) =>
        chosen.filter((_, at) => outcomes[at] === outcome).map(({ record }) => record.pid);
      const [stopped, silent] = [pidsOf("ended"), pidsOf("silent")];
      if (silent.length > 0) process.exitCode = 1;
      if (format === "json") return printJson({ stopped, silent });
      for (const pid of silent) print(`process ${pid} does not answer; it gets no more calls, and ends when it wakes`);
      if (stopped.length > 0) print(`stopped ${count(stopped.length, "engine")}`);
      else if (silent.length === 0) print("no engine is running");
    });
}
