import { buffer } from "node:stream/consumers";
import type { Command } from "commander";
import { messageOf, SightlineError } from "../../../model/errors.js";
import { withOneShot } from "../one-shot.js";
import { examples, formatOf } from "../options.js";
import { printReply } from "../output.js";

export function callCommand(program: Command): void {
  program
    .command("call")
    .description("call any tool with JSON arguments, as an agent does")
    .argument("<tool>", "a tool's name")
    .argument("[json]", "its arguments as one object, or - to read them from standard input", "{}")
    .addHelpText("after", examples(`call read_enclosing '{"path": "index.ts", "line": 20}' --format json`))
    .action(async (tool: string, json: string, _options: object, command: Command) => {
      const format = formatOf(command);
      const args = parseArguments(json === "-" ? await readInput() : json);
      printReply(await withOneShot(command, args, ({ call }) => call(tool, args)), format);
    });
}

async function readInput(): Promise<string> {
  const { decodeText } = await import("../../../workspace/source-file.js");
  return decodeText(await buffer(process.stdin));
}

function parseArguments(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch (error) {
    const fix = `Quote one object for the shell: '{"path": "index.ts"}'.`;
    throw new SightlineError("bad-argument", `The arguments are not JSON (${messageOf(error)})`, fix);
  }
}
