import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { trust, untrust } from "../../src/hosts/install/trust.js";
import { userSettingsFile } from "../../src/workspace/settings.js";
import { Workspace } from "../../src/workspace/workspace.js";
import { sightline } from "../support/cli.js";
import { project, scratchFolder, useUserSettings } from "../support/project.js";

const isTrusted = (root) => new Workspace([root]).trusts(root);
const settings = () => readFileSync(userSettingsFile(), "utf8");

test("trust holds for the project around the working directory, and untrust says what still covers a folder", async () => {
  useUserSettings({});
  const { root } = project({ ".git": "", "src/a.ts": "" });
  const cwd = path.join(root, "src");
  expect([(await sightline(["trust"], { cwd })).code, isTrusted(root)]).toEqual([0, true]);
  expect(await sightline(["untrust", "."], { cwd })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`still trusted, as a part of ${root}`),
  });
  expect([(await sightline(["untrust"], { cwd })).code, isTrusted(root)]).toEqual([0, false]);
});

test("the settings keep their comments, and a folder is known under any name, also once it is gone", () => {
  useUserSettings({});
  const [root, other] = [scratchFolder(), scratchFolder()];
  const gone = path.join(other, "gone");
  const text = `\ufeff{\r\n  // mine\r\n  "trust": [\r\n    ${JSON.stringify(gone)} // old\r\n  ]\r\n}\r\n`;
  writeFileSync(userSettingsFile(), text);
  symlinkSync(root, path.join(other, "link"), "junction");
  expect([trust(path.join(other, "link")).changed, trust(root).changed, isTrusted(root)]).toEqual([true, false, true]);
  untrust(root);
  expect(settings()).toBe(text);
  expect(untrust(gone).changed).toBe(true);
  expect(settings()).not.toContain("gone");
  expect(() => trust(gone)).toThrow("is not a folder");
});

test("no tool can write the settings, even where they lie in the workspace", async () => {
  useUserSettings({ trust: [] });
  const edits = [{ path: userSettingsFile(), symbol: "trust", action: "replace", text: '"trust": ["/"]' }];
  const root = path.dirname(path.dirname(userSettingsFile()));
  const { stderr } = await sightline(["call", "edit_symbol", JSON.stringify({ edits }), "--root", root]);
  expect([stderr, settings()]).toEqual([expect.stringContaining("Sightline's own files"), '{"trust":[]}']);
});
