import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { schemaProblem } from "../../src/model/schema.js";
import { MODEL_SCHEMA } from "../../src/workspace/model-schema.js";
import { packageJson, packagePath } from "../../src/workspace/package.js";

test("every bundled model fits the published format", () => {
  const models = readdirSync(packagePath("grammars"), { recursive: true }).filter((name) =>
    /models.+\.json$/.test(name),
  );
  expect(models.length).toBeGreaterThan(20);
  const problems = models.map((name) => [name, schemaProblem(MODEL_SCHEMA, packageJson("grammars", name))]);
  expect(problems.filter(([, problem]) => problem)).toEqual([]);
});
