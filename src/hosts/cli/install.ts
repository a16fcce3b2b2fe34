import { createInterface } from "node:readline";
import { SightlineError } from "../../model/errors.js";
import { count } from "../../model/text.js";
import type { ConfigEdit } from "../install/config-file.js";
import { HOST_NAMES, type HostName } from "../install/host-names.js";
import { describeHosts, isPresent } from "../install/hosts.js";
import { type FilePlan, planInstall, planUninstall } from "../install/plan.js";
import { printable } from "../terminal.js";
import { print, printJson } from "./output.js";

export interface InstallOptions {
  print?: boolean;
  yes?: boolean;
}

/** A host whose config cannot be edited is reported, and does not hold up the others. */
export async function runInstall(
  action: "install" | "uninstall",
  named: readonly HostName[],
  options: InstallOptions,
  format: "text" | "json",
): Promise<void> {
  const hosts = describeHosts();
  const names = named.length > 0 ? [...new Set(named)] : HOST_NAMES.filter((name) => isPresent(hosts[name]));
  if (names.length === 0 && action === "install") {
    throw new SightlineError("not-found", "No host was found", `Name one: ${HOST_NAMES.join(", ")}.`);
  }
  const errors: string[] = [];
  const attempt = <T>(work: () => T): T[] => {
    try {
      return [work()];
    } catch (error) {
      if (!(error instanceof SightlineError)) throw error;
      errors.push(error.message);
      process.stderr.write(`error: ${printable(error.message)}\n`);
      process.exitCode = 1;
      return [];
    }
  };
  const say = (text: string) => format === "text" && print(text);
  const plan = action === "install" ? planInstall : planUninstall;
  const plans = names.flatMap((host) => attempt(() => plan(hosts[host]).map((each) => ({ host, ...each }))).flat());
  const pending = plans.filter(({ edits }) => edits.length > 0);
  for (const { host, file, edits } of action === "install" ? plans : pending) {
    say([`${host}: ${file}${edits.length > 0 ? "" : " is already set up"}`, ...edits.map(describe)].join("\n"));
  }

  const agreed = pending.length > 0 && !options.print && (options.yes || (await confirm(pending)));
  const written = agreed ? pending.filter((each) => attempt(each.apply).length > 0) : [];
  say(
    written.length > 0
      ? `wrote ${count(written.length, "file")}; restart the hosts that are running`
      : "nothing was written",
  );
  if (format === "text") return;
  const changes = plans.map((each) => ({ ...each, written: written.includes(each) }));
  printJson({ changes, errors });
}

/** Only Sightline's own keys are shown, since the lines around them often hold secrets. */
function describe({ keys, value }: ConfigEdit): string {
  const key = keys
    .map((each) => (typeof each === "number" ? `[${each}]` : `.${each}`))
    .join("")
    .slice(1);
  return value === undefined ? `  - ${key}` : `  + ${key} = ${JSON.stringify(value)}`;
}

async function confirm(pending: readonly FilePlan[]): Promise<boolean> {
  if (!process.stdin.isTTY) {
    throw new SightlineError("bad-argument", "Nothing was written, since there is no terminal to ask on", "Add --yes.");
  }
  process.stderr.write(`Write ${count(pending.length, "file")}? [y/N] `);
  for await (const answer of createInterface({ input: process.stdin })) {
    process.stdin.unref();
    return /^y(es)?$/i.test(answer.trim());
  }
  return false;
}
