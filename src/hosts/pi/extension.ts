import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { SightlineError } from "../../model/errors.js";
import { chooseTools, readCatalogue, type ToolListing } from "../../tools/catalogue.js";
import { loadUserSettings } from "../../workspace/settings.js";
import type { PiModules } from "./modules.js";
import { Session } from "./session.js";
import { showStatus } from "./status.js";
import { piTool } from "./tools.js";

const PREFIX = "sightline_";

/** Runs once for each session. It starts nothing, and leaves the engine unloaded until a call needs it. */
export function extend(pi: ExtensionAPI, modules: PiModules): void {
  const session = new Session();
  let started = false;

  // Not at load: only now are other extensions' tools known, and a clash at load keeps pi from starting.
  const start = (_event: unknown, ctx: ExtensionContext) => {
    if (started) return;
    started = true;
    session.open();
    const taken = new Set(pi.getAllTools().map((tool) => tool.name));
    for (const tool of toolsToServe(ctx)) {
      session.served.set(tool.name, taken.has(tool.name) ? PREFIX + tool.name : tool.name);
      pi.registerTool(piTool(tool, session, modules));
    }
  };
  pi.on("session_start", start);
  // A program that embeds pi may prompt without ever announcing the session.
  pi.on("before_agent_start", start);
  showStatus(pi, session);
  pi.on("session_shutdown", ({ reason }) => session.end({ replaced: reason !== "quit" && reason !== "reload" }));
}

function toolsToServe(ctx: ExtensionContext): ToolListing[] {
  const tools = readCatalogue();
  try {
    return chooseTools(tools, loadUserSettings().tools);
  } catch (error) {
    if (!(error instanceof SightlineError)) throw error;
    ctx.ui.notify(`Sightline's settings: ${error.message}`, "warning");
    return tools;
  }
}
