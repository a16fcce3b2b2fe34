import { Command, CommanderError } from "commander";
import { SightlineError, systemCodeOf } from "../../model/errors.js";
import { packageVersion } from "../../workspace/package.js";
import { printable } from "../terminal.js";
import { callCommand } from "./commands/call.js";
import { editCommand, moveCommand, renameCommand, undoCommand } from "./commands/change.js";
import { checkCommand } from "./commands/check.js";
import { doctorCommand } from "./commands/doctor.js";
import { exploreCommand } from "./commands/explore.js";
import { grepCommand } from "./commands/grep.js";
import { hookCommand } from "./commands/hook.js";
import { impactCommand } from "./commands/impact.js";
import { indexCommand } from "./commands/index.js";
import { installCommands } from "./commands/install.js";
import { mcpCommand } from "./commands/mcp.js";
import { navCommand } from "./commands/nav.js";
import { readCommand } from "./commands/read.js";
import { recordCommand } from "./commands/record.js";
import { reportCommand } from "./commands/report.js";
import { searchCommand } from "./commands/search.js";
import { stopCommand } from "./commands/stop.js";
import { traceCommand } from "./commands/trace.js";
import { trustCommands } from "./commands/trust.js";
import { examples } from "./options.js";

/** In the order of the help. Each loads the engine only when it runs. */
const COMMANDS: ((program: Command) => void)[] = [
  exploreCommand,
  reportCommand,
  readCommand,
  searchCommand,
  grepCommand,
  traceCommand,
  impactCommand,
  recordCommand,
  navCommand,
  editCommand,
  renameCommand,
  moveCommand,
  undoCommand,
  indexCommand,
  checkCommand,
  doctorCommand,
  trustCommands,
  installCommands,
  stopCommand,
  callCommand,
  // Commands that a host runs.
  mcpCommand,
  hookCommand,
];

const USAGE_ERROR = 2;

export async function runCli(argv: readonly string[]): Promise<void> {
  process.stdout.on("error", (error) => {
    // The reader has seen enough, as with `| head`.
    if (systemCodeOf(error) !== "EPIPE") throw error;
  });
  try {
    await buildProgram().parseAsync(argv, { from: "user" });
  } catch (error) {
    process.exitCode = reportFailure(error);
  }
}

export function buildProgram(): Command {
  const program = new Command("sightline")
    .description("Understand, change and verify code without reading whole files.")
    .version(packageVersion())
    .option("--root <dir>", "the project's folder; repeat it for several", (dir, dirs: string[] = []) => [...dirs, dir])
    .option("--format <format>", "text or json", "text")
    .option("--no-daemon", "work in this process, and leave nothing running")
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: (message, write) => write(printable(message)) })
    .showHelpAfterError("Add --help for usage and examples.")
    .exitOverride()
    .addHelpText(
      "after",
      examples("grep resetService", "read index.ts:20", 'report index.ts --focus "stale ctx timer"'),
    );
  for (const addCommand of COMMANDS) addCommand(program);
  return program;
}

/** Prints the error, unless commander already has, and returns the exit code. */
function reportFailure(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : USAGE_ERROR;
  if (!(error instanceof SightlineError)) throw error;
  process.stderr.write(`error: ${printable(error.message)}\n`);
  return error.code === "bad-argument" || error.code === "no-root" ? USAGE_ERROR : 1;
}
