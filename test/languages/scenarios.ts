// What each capability means. A scenario gives false where the fixture does not claim it, and throws where it fails.
import { expect } from "vitest";
import { outlineAt, VIEWS } from "../support/views.js";

const WHOLE = 10_000;

const SAVED_AS = {
  CRLF: (text) => text.replaceAll("\n", "\r\n"),
  BOM: (text) => `\ufeff${text}`,
  "UTF-16": (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
};

async function everyHandleReadsBack(workspace, path) {
  const outline = await outlineAt(workspace, path);
  for (const { handle, startLine, endLine, readLine } of outline.units) {
    const read = await workspace.json("read_symbol", { path, symbol: handle, maxLines: WHOLE });
    expect(read).toMatchObject({ handle, startLine, endLine, body: outline.file.lines.slice(readLine, endLine) });
  }
}

async function everyEntryIsReadByLine(workspace, path) {
  const outline = await outlineAt(workspace, path);
  for (const unit of outline.units.filter(({ minor }) => !minor)) {
    const lines = Array.from({ length: unit.endLine - unit.startLine + 1 }, (_, index) => unit.startLine + index);
    const others = outline.units.filter((other) => other !== unit && !outline.ancestorsOf(unit).includes(other));
    const line = lines.find((each) => !others.some(({ readLine, endLine }) => readLine <= each && each <= endLine));
    const isInHeader = unit.startLine === unit.endLine && outline.parentOf(unit)?.startLine === line;
    if (line === undefined || isInHeader) continue;
    expect((await workspace.json("read_enclosing", { path, line })).handle, `line ${line}`).toBe(unit.handle);
  }
}

async function savingChangesNothing(workspace, path) {
  const clean = await VIEWS.outline(workspace, path);
  for (const [way, save] of Object.entries(SAVED_AS)) {
    workspace.write({ [path]: save(workspace.files[path]) });
    expect(await VIEWS.outline(workspace, path), way).toEqual(clean);
  }
  workspace.write({ [path]: workspace.files[path] });
}

async function unitsAt(workspace, { path, line, column }) {
  return (await outlineAt(workspace, path)).around(line, column);
}

async function viewIsFilled(view, workspace, viewed) {
  const lines = await Promise.all(viewed(view).map((path) => VIEWS[view](workspace, path)));
  return lines.flat().length > 0;
}

/** `viewed` gives the files that have a section of some view. */
export const SCENARIOS = {
  async symbols(workspace, viewed) {
    for (const path of viewed("outline")) {
      await everyHandleReadsBack(workspace, path);
      await everyEntryIsReadByLine(workspace, path);
      await savingChangesNothing(workspace, path);
    }
    return viewIsFilled("outline", workspace, viewed);
  },

  async imports(workspace, viewed) {
    return (await viewIsFilled("imports", workspace, viewed)) && viewIsFilled("calls", workspace, viewed);
  },

  /** `«callback»` stands inside an anonymous function. */
  async callbacks(workspace) {
    if (!workspace.markers.callback) return false;
    const [unit] = await unitsAt(workspace, workspace.markers.callback);
    expect(unit, "the entry at «callback»").toMatchObject({ category: "callback", fn: expect.any(Number) });
    return true;
  },

  /** `«captured»` stands before a local that a task or timer uses, and `«own»` before a variable of its own. */
  async captures(workspace) {
    const { captured, own } = workspace.markers;
    if (!captured) return false;
    expect(own, "the marker «own»").toBeDefined();
    const wordAt = ({ path, offset }) => /^[$@]?[\p{L}\p{N}_]+/u.exec(workspace.files[path].slice(offset))[0];
    const task = (await unitsAt(workspace, captured)).find(({ fn }) => fn !== undefined);
    expect([task.role, task.kind], "the entry at «captured»").toSatisfy(
      ([role, kind]) => role === "task" || kind === "timer",
    );
    const variables = task.captures.map((capture) => /^[$@]?[\p{L}\p{N}_]+/u.exec(capture)?.[0]);
    expect(variables).toContain(wordAt(captured));
    expect(variables).not.toContain(wordAt(own));
    return true;
  },

  /** `«retained»` stands inside a callback that a helper function hands to a timer or task. */
  async retention(workspace) {
    const { retained } = workspace.markers;
    if (!retained) return false;
    const { handle } = (await unitsAt(workspace, retained)).find(({ fn }) => fn !== undefined);
    const { retention } = await workspace.json("module_report", { path: retained.path, view: "full", semantic: "off" });
    const chains = retention.filter(({ from, hops }) => from === handle && hops.length > 1);
    expect(chains, `chains from ${handle} among ${JSON.stringify(retention)}`).not.toEqual([]);
    return true;
  },

  /** test/search/presets.test.ts runs each one over its examples. */
  async presets(workspace, _viewed, language) {
    return (await workspace.json("list_presets", { language })).presets.length > 0;
  },
};
