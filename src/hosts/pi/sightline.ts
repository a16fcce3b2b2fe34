// The file that pi loads. It stays TypeScript source, since pi provides its own modules only to source files.
import { existsSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import * as agent from "@earendil-works/pi-coding-agent";
import * as tui from "@earendil-works/pi-tui";

export default async function sightline(pi: ExtensionAPI): Promise<void> {
  const folder = path.resolve(fileURLToPath(import.meta.url), "../../../..");
  const built = path.join(folder, "dist/bundle/extension.js");
  if (existsSync(built)) {
    const { extend }: typeof import("./extension.js") = await import(built);
    extend(pi, { agent, tui });
  } else {
    pi.on("session_start", (_event, ctx) =>
      ctx.ui.notify(`Sightline is not built: run npm ci in ${folder}`, "warning"),
    );
  }
}
