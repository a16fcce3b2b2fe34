// One scenario for every server that is marked as tested and knows references.
import { readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import path from "node:path";
import { expect } from "vitest";
import { packageJson } from "../../src/workspace/package.js";
import { fixture, withoutMarkers } from "../support/fixture.js";
import { project, useUserSettings } from "../support/project.js";

const ADDED = "added: ";

/** A server on the JVM starts slowly on a busy machine. */
export const PATIENT = { serverWaitMs: 170_000, callMs: 170_000 };

export function contentsOf(root) {
  const names = readdirSync(root, { recursive: true }).sort();
  return names.map((name) => [
    name,
    statSync(path.join(root, name)).isFile() && readFileSync(path.join(root, name), "utf8"),
  ]);
}

const placeOf = ({ path, line, column }) => `${path}:${line}:${column}`;

export function testScenario(testIt, id, language, { renames = true, leaveOut = [] } = {}) {
  testIt(`${id}: cold references, definition, edits on disk, a rename preview and diagnostics`, async () => {
    const sections = Object.entries(fixture(`servers/${language}`)).filter(([title]) => !leaveOut.includes(title));
    const workspace = project(Object.fromEntries(sections.filter(([title]) => !title.startsWith(ADDED))));
    useUserSettings({
      servers: { [id]: { enabled: true } },
      limits: PATIENT,
      trust: packageJson("servers", `${id}.json`).needsTrust ? [workspace.root] : [],
    });
    const later = sections.filter(([title]) => title.startsWith(ADDED));
    const added = withoutMarkers(Object.fromEntries(later.map(([title, text]) => [title.slice(ADDED.length), text])));
    const { root, files, markers } = workspace;
    const { declaration, "use.shifted": shifted, "use.deleted": deleted } = markers;
    const name = /\w+/.exec(files[declaration.path].slice(declaration.offset))[0];
    const nav = (operation, { path, line }, more) =>
      workspace.json("lsp_navigation", { operation, path, line, symbol: name, ...more });
    const isImport = ({ context }) => /^(import|from|use) /.test(context);
    const expectReferences = async (from) => {
      const { status, hits, notes } = await nav("references", from);
      expect(
        hits
          .filter((hit) => !isImport(hit))
          .map(placeOf)
          .sort(),
        notes.join(),
      ).toEqual(Object.values(markers).map(placeOf).sort());
      expect(
        [status, ...new Set(hits.map(({ confidence }) => confidence))],
        JSON.stringify([notes, hits.map((hit) => `${placeOf(hit)} ${hit.confidence}`)]),
      ).toEqual(["complete", "confirmed"]);
    };

    const untouched = contentsOf(root);
    await expectReferences(declaration);
    expect(workspace.engine.servers.running()).toMatchObject([{ id }]);
    const [definition] = (await nav("definition", shifted)).hits;
    expect(definition).toMatchObject({ path: declaration.path, line: declaration.line, confidence: "confirmed" });
    expect(definition.excerpt.text).toContain(name);
    expect(contentsOf(root)).toEqual(untouched);

    workspace.write({ ...added.files, [shifted.path]: `\ufeff\n\n${files[shifted.path]}`.replaceAll("\n", "\r\n") });
    for (const marker of Object.values(markers)) if (marker.path === shifted.path) marker.line += 2;
    if (deleted) rmSync(path.join(root, deleted.path));
    delete markers["use.deleted"];
    const { error, ...addedUses } = added.markers;
    Object.assign(markers, addedUses);
    const edited = contentsOf(root);
    await expectReferences(declaration);
    await expectReferences(shifted);

    const rename = await nav("renamePreview", declaration, { newName: "Salute" });
    expect(rename, rename.notes.join()).toMatchObject(
      renames ? { status: "complete", left: [] } : { status: "unavailable" },
    );
    for (const { path, line } of renames ? Object.values(markers) : []) {
      const diff = rename.changes.find((change) => change.path === path)?.diff;
      const old = readFileSync(`${root}/${path}`, "utf8").split(/\r?\n/)[line - 1];
      expect(diff).toContain(`+${old.replace(name, "Salute")}`);
    }

    if (error) {
      const check = (file) => workspace.json("diagnostics", { paths: [file], sources: ["lsp"] });
      const { status, findings } = await check(error.path);
      expect([status, findings[0]], JSON.stringify(findings)).toMatchObject([
        "complete",
        { path: error.path, line: error.line, severity: "error" },
      ]);
      const clean = await check(shifted.path);
      expect([clean.status, clean.findings.filter(({ severity }) => severity === "error")]).toEqual(["complete", []]);
    }
    await workspace.engine.dispose();
    expect(contentsOf(root)).toEqual(edited);
  });
}
