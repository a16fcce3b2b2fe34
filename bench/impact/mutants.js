// The functions of a project, each with the text that makes it throw.
import { createHash } from "node:crypto";

const THROWS = {
  javascript: {
    query: `[(function_declaration body: (_) @body) (generator_function_declaration body: (_) @body)
      (method_definition body: (_) @body) (function_expression body: (_) @body)
      (arrow_function body: (statement_block) @body)]`,
    statement: 'throw new Error("mutant");',
  },
  python: { query: "(function_definition body: (block . (_) @body))", statement: 'raise RuntimeError("mutant")' },
  go: {
    query: "[(function_declaration body: (_) @body) (method_declaration body: (_) @body)]",
    statement: 'panic("mutant");',
  },
};
Object.assign(THROWS, { typescript: THROWS.javascript, tsx: THROWS.javascript });

/** Shuffled by a hash of their names, so that every run takes the same ones. */
export async function functionsIn(engine, paths) {
  const snapshot = engine.workspace.snapshot();
  const functions = [];
  for (const path of paths) {
    const file = snapshot.read(path);
    const language = engine.languages.of(file);
    const { query, statement } = THROWS[language?.name] ?? {};
    if (!query || engine.languages.roles.roleOf(path) !== "source") continue;
    const bodies = await engine.syntax.pool.run("runQuery", language, { query, texts: [file.text], limit: 1e6 });
    const { units, flow } = (await engine.syntax.factsOf(file)).value;
    for (const { handle, category, fn, decorators = [] } of units) {
      if (category !== "symbol" || fn === undefined || decorators.some((each) => each.endsWith("overload"))) continue;
      const { start, end } = flow.functions[fn];
      const body = bodies.value.found[0].matches.find((match) => match.start > start && match.end <= end);
      const isBlock = file.text[body?.start] === "{";
      if (!body || (isBlock && body.end !== end)) continue;
      const before = file.text.slice(file.text.lastIndexOf("\n", body.start - 1) + 1, body.start);
      const separator = isBlock ? "" : before.trim() ? "; " : `\n${before}`;
      functions.push({ path, handle, at: body.start + Number(isBlock), statement, separator });
    }
  }
  const order = ({ path, handle }) => createHash("sha1").update(`${path} ${handle}`).digest("hex");
  return functions.sort((a, b) => (order(a) < order(b) ? -1 : 1));
}

export const mutated = (text, { at, statement, separator }) =>
  text.slice(0, at) + statement + separator + text.slice(at);
