// No rewrite that keeps a program's meaning may change a verdict. SEEDS=20 tries more places than the default.
import { readdirSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { expect, test } from "vitest";
import { packagePath } from "../../src/workspace/package.js";
import { REWRITES, rewritten } from "../lifecycle/rewrites.js";
import { fixture, withoutMarkers } from "../support/fixture.js";
import { grammarOf, languages } from "../support/grammars.js";
import { project } from "../support/project.js";

const SEEDS = Number(process.env.SEEDS ?? 1);

/** The first way takes every place; each further one takes half of them, by its seed. */
function* waysToPick() {
  yield ["everywhere", () => true];
  for (let seed = 1; seed <= SEEDS; seed++) {
    const choices = fc.sample(fc.boolean(), { seed, numRuns: 997 });
    let next = 0;
    yield [`seed ${seed}`, () => choices[next++ % choices.length]];
  }
}

function variantOf(files, rewrite, picks) {
  const changed = Object.entries(files).map(([path, source]) => {
    const language = languages.forPath(path)?.name;
    if (!rewrite.languages.includes(language)) return [path, source];
    const grammar = grammarOf(language);
    const text = grammar.withTree(source, (root) => rewritten(root, source, language, rewrite, picks));
    expect(
      grammar.withTree(text, (root) => root.hasError),
      text,
    ).toBe(false);
    return [path, text];
  });
  return Object.fromEntries(changed);
}

test.each(readdirSync(packagePath("fixtures", "lifecycle", "rules")))(
  "no rewrite changes a verdict in %s",
  async (name) => {
    const { files } = withoutMarkers(fixture(`lifecycle/rules/${name.replace(/\.txt$/, "")}`));
    const workspace = project(files);
    const verdicts = async () => {
      const { status, findings } = await workspace.json(
        "diagnostics",
        {
          paths: ["."],
          sources: ["lifecycle"],
          limit: 500,
        },
        { oneShot: true },
      );
      expect(status).toBe("complete");
      return findings.map(({ path, severity, rule }) => `${path} ${severity} ${rule}`).sort();
    };
    const expected = await verdicts();
    for (const [title, rewrite] of Object.entries(REWRITES)) {
      for (const [way, picks] of waysToPick()) {
        const variant = variantOf(files, rewrite, picks);
        if (Object.keys(files).every((path) => variant[path] === files[path])) continue;
        workspace.write(variant);
        expect.soft(await verdicts(), `${title}, ${way}`).toEqual(expected);
      }
    }
  },
);

test("each rewrite changes some fixture", () => {
  const { files } = withoutMarkers(fixture("lifecycle/rules/stale-value-guards"));
  const idle = Object.entries(REWRITES).filter(([, rewrite]) =>
    isDeepStrictEqual(
      variantOf(files, rewrite, () => true),
      files,
    ),
  );
  expect(idle.map(([title]) => title)).toEqual([]);
});
