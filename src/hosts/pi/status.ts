import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Engine } from "../../engine/engine.js";
import { messageOf, SightlineError } from "../../model/errors.js";
import { count } from "../../model/text.js";
import { packageVersion } from "../../workspace/package.js";
import { printable } from "../terminal.js";
import type { Session } from "./session.js";

const FOOTER_KEY = "sightline";

/** The footer and the `/sightline` command. The footer follows pi's own events, so no timer outlives a session. */
export function showStatus(pi: ExtensionAPI, session: Session): void {
  const refresh = async (_event: unknown, ctx: ExtensionContext) => {
    if (!session.isLoaded || session.hasEnded || !ctx.hasUI) return;
    const footer = await describe(session, ctx.cwd, footerOf);
    if (!session.hasEnded) ctx.ui.setStatus(FOOTER_KEY, ctx.ui.theme.fg("dim", `sightline: ${footer}`));
  };
  pi.on("session_start", refresh);
  pi.on("turn_end", refresh);

  pi.registerCommand("sightline", {
    description: "Show Sightline's root, tools, index and language servers",
    async handler(_args, ctx) {
      const { cwd } = ctx;
      const report = await describe(session, cwd, async (engine) =>
        [
          `Sightline ${packageVersion()} in ${engine.workspace.fence.roots.join(", ")}`,
          `tools: ${[...session.served.values()].join(", ")}`,
          (await session.call(cwd, "workspace_index", { action: "status" })).text(),
        ].join("\n"),
      );
      if (!session.hasEnded) ctx.ui.notify(report, "info");
    },
  });
}

/** Where bad settings keep the engine from starting, that is its status. */
async function describe(
  session: Session,
  cwd: string,
  tell: (engine: Engine) => string | Promise<string>,
): Promise<string> {
  try {
    return printable(await tell(await session.engine(cwd)));
  } catch (error) {
    if (error instanceof SightlineError || session.hasEnded) return printable(messageOf(error));
    throw error;
  }
}

function footerOf({ index: { extent }, servers }: Engine): string {
  const running = new Set(servers.running().map(({ id, state }) => `${id} ${state}`));
  if (!extent) return ["index idle", ...running].join(" · ");
  const { files, pending } = extent;
  const index = pending > 0 ? `indexing ${Math.max(0, files - pending)}/${files}` : `${count(files, "file")} indexed`;
  return [index, ...running].join(" · ");
}
