import { randomUUID } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { Ledger } from "../../src/guard/ledger/ledger.js";
import { reviewEdit } from "../../src/guard/review.js";
import { project, useUserSettings } from "./project.js";

/** On a busy machine the gates would run out of time, and let everything through. */
export const givePatience = () => useUserSettings({ limits: { gateMs: 150_000, callMs: 150_000, parseMs: 150_000 } });

/** A project, and an agent in it whose writes go through the gates as a host would put them. */
export function agentIn(files) {
  givePatience();
  const workspace = project(files);
  const ledger = new Ledger({ host: "test", session: randomUUID() });
  const absolute = (name) => path.join(workspace.root, name);
  const textOf = (name) => (existsSync(absolute(name)) ? readFileSync(absolute(name), "utf8") : "");
  const host = { ledger, read: (file, offset, limit) => `read ${file.path} ${offset} ${limit}` };

  /** Gives `{ stop }` with the reason, or `{ note }`, or `{}` for a write that passes in silence. */
  async function write(name, text, replacements = []) {
    const { stop, written, followUp } = await reviewEdit(workspace.engine, host, { path: name, text, replacements });
    if (stop !== undefined) return { stop };
    workspace.write({ [name]: text });
    const sent = replacements.length > 0 ? replacements.map(({ newText }) => newText) : [text];
    ledger.add(absolute(name), written);
    ledger.see(absolute(name), ...sent.map((text) => ({ text })));
    const { entries, note } = await followUp();
    ledger.add(absolute(name), entries);
    return note === undefined ? {} : { note };
  }
  return {
    workspace,
    ledger,
    absolute,
    write,
    read(name, first = 1, last = undefined) {
      const lines = textOf(name).split("\n");
      ledger.see(absolute(name), { line: first, text: lines.slice(first - 1, last).join("\n") });
    },
    edit(name, oldText, newText) {
      if (!textOf(name).includes(oldText)) throw new Error(`${name} does not hold ${oldText}`);
      const text = textOf(name).replace(oldText, () => newText);
      return write(name, text, [{ name: "oldText", oldText, newText }]);
    },
  };
}
