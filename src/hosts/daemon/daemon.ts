// The daemon's process: `node daemon.js RECORD ROOT…`.
import { releasing } from "../cli/signals.js";
import { DaemonServer } from "./server.js";

const [file = "", ...roots] = process.argv.slice(2);
const server = new DaemonServer(file, roots);
await releasing(
  () => server.stop(),
  async () => {
    await server.listen();
    // The caller that started it waits for this, unless it was killed meanwhile.
    process.stdout.on("error", () => {}).write("listening\n");
    await server.ended;
  },
);
