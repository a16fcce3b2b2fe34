// What syntax says of a file, as lines of text for a fixture's `= view path` sections.
import { withCall } from "../../src/engine/call.js";
import { lineRange } from "../../src/findings/describe.js";
import { syntaxOutline } from "../../src/outline/outline-of.js";
import { spell } from "../../src/syntax/flow-facts.js";

export function outlineAt({ engine }, path) {
  return withCall(engine, {}, (call) => syntaxOutline(call, call.snapshot.read(path)));
}

function describeUnit(outline, unit) {
  const {
    handle,
    kind,
    role,
    embeddedLanguage,
    exported,
    signature,
    decorators = [],
    doc,
    flags,
  } = outline.entry(unit);
  const traits = [
    kind === role ? kind : `${kind}/${role}`,
    embeddedLanguage,
    exported && "exported",
    unit.minor && "minor",
  ];
  return [
    `${lineRange(unit)} ${handle} [${traits.filter(Boolean).join(" ")}]`,
    ...decorators,
    signature && `\`${signature}\``,
    flags.length > 0 && `{${flags.join(", ")}}`,
    doc && `// ${doc}`,
  ]
    .filter(Boolean)
    .join(" ");
}

export const VIEWS = {
  async outline(workspace, path) {
    const outline = await outlineAt(workspace, path);
    return [...outline.units.map((unit) => describeUnit(outline, unit)), ...outline.gaps];
  },

  async imports(workspace, path) {
    const { file, facts } = await outlineAt(workspace, path);
    return facts.flow.imports
      .toSorted((a, b) => a.at - b.at)
      .map(({ at, module, name, wildcard, place }) => {
        const local = spell(facts.flow, place);
        return [file.lines.lineAt(at), module, wildcard ? "*" : name, local && `as ${local}`].filter(Boolean).join(" ");
      });
  },

  async calls(workspace, path) {
    const outline = await outlineAt(workspace, path);
    const { flow } = outline.facts;
    return flow.calls
      .toSorted((a, b) => a.nameAt - b.nameAt)
      .map(({ nameAt, callee }) => {
        const { line, column } = outline.file.lines.positionAt(nameAt);
        return `${line} ${spell(flow, callee) || "?"} in ${outline.enclosing(line, column)?.handle ?? "the file"}`;
      });
  },

  /** Each line starts with a spelling, which must mean exactly one entry. */
  names(workspace, path, body) {
    const spellings = body.split("\n").filter(Boolean);
    return Promise.all(
      spellings.map(async (line) => {
        const [symbol] = line.split(" => ");
        const { handle, candidates } = await workspace.json("read_symbol", { path, symbol });
        if (candidates) throw new Error(`${symbol} means ${candidates.map((each) => each.handle).join(" and ")}`);
        return `${symbol} => ${handle}`;
      }),
    );
  },

  /** The entry that is read at each marker. */
  lines(workspace, path) {
    const markers = Object.entries(workspace.markers).filter(([, marker]) => marker.path === path);
    return Promise.all(
      markers.map(async ([name, { line }]) => {
        const entry = await workspace.json("read_enclosing", { path, line });
        return `${name} => ${lineRange(entry)} ${entry.handle || entry.kind}`;
      }),
    );
  },
};
