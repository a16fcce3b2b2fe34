import type { Command } from "commander";
import { SightlineError } from "../../model/errors.js";
import { shellWord } from "../../workspace/trust.js";
import { trust, untrust } from "../install/trust.js";
import { rootsAt } from "../roots.js";
import { rootFlagsOf } from "./options.js";
import { print, printJson } from "./output.js";

export function runTrust(
  action: "trust" | "untrust",
  named: string | undefined,
  command: Command,
  format: "text" | "json",
): void {
  const folders = named === undefined ? rootsAt(process.cwd(), rootFlagsOf(command)) : [named];
  if (!folders) {
    throw new SightlineError("no-root", `${process.cwd()} is in no project`, `Name the folder: sightline ${action} .`);
  }
  for (const each of folders) {
    const change = { trust, untrust }[action](each);
    const { folder, settings, changed, trustedThrough } = change;
    const [above] = action === "untrust" ? trustedThrough : [];
    if (format === "json") printJson(change);
    else if (changed) print(`${action === "trust" ? "trusted" : "untrusted"} ${folder}, in ${settings}`);
    else if (!above) print(`${folder} is ${action === "trust" ? "already" : "not"} trusted`);
    if (above) {
      const fix = `To end that too: sightline untrust ${shellWord(above)}`;
      throw new SightlineError("refused", `${folder} is still trusted, as a part of ${above}`, fix);
    }
  }
}
