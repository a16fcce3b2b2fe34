import { existsSync } from "node:fs";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { SightlineError } from "../../model/errors.js";
import { readCatalogue, type ToolListing } from "../../tools/catalogue.js";
import { configFolder } from "../../workspace/folders.js";
import { addGates } from "./gates.js";
import type { PiModules } from "./modules.js";
import { Session } from "./session.js";
import { showStatus } from "./status.js";
import { piTool } from "./tools.js";

const PREFIX = "sightline_";

/** Runs once for each session. It starts nothing, and leaves the engine unloaded until a call needs it. */
export function extend(pi: ExtensionAPI, modules: PiModules): void {
  const session = new Session();
  let started = false;
  pi.registerFlag("edit", { type: "boolean", description: "Let Sightline change files (edit_symbol, refactor)" });

  // Tools are registered here and not at load, so that name clashes with other extensions can be seen and avoided.
  const start = async (_event: unknown, ctx: ExtensionContext) => {
    if (started) return;
    started = true;
    session.open();
    const tools = await toolsToServe(ctx, pi.getFlag("edit") === true);
    const taken = new Set(pi.getAllTools().map((tool) => tool.name));
    for (const tool of tools) {
      session.served.set(tool.name, taken.has(tool.name) ? PREFIX + tool.name : tool.name);
      pi.registerTool(piTool(tool, session, modules));
    }
  };
  pi.on("session_start", start);
  // A program that embeds pi may prompt without ever announcing the session.
  pi.on("before_agent_start", start);
  showStatus(pi, session);
  addGates(pi, session, modules);
  pi.on("session_shutdown", ({ reason }) => session.end({ replaced: reason !== "quit" && reason !== "reload" }));
}

async function toolsToServe({ ui }: ExtensionContext, edit: boolean): Promise<ToolListing[]> {
  const tools = readCatalogue();
  const byDefault = tools.filter(({ writes }) => edit || !writes);
  // The code that checks settings would be half of what the extension adds to pi's start.
  if (!existsSync(configFolder())) return byDefault;
  const { loadUserSettings } = await import("../../workspace/settings.js");
  const { chooseTools } = await import("../../tools/choice.js");
  try {
    const settings = loadUserSettings();
    return chooseTools(tools, settings.tools, edit || settings.edit);
  } catch (error) {
    if (!(error instanceof SightlineError)) throw error;
    ui.notify(`Sightline's settings: ${error.message}`, "warning");
    return byDefault;
  }
}
