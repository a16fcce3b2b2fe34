import { expect, test } from "vitest";
import { project } from "../support/project.js";
import { outlineAt } from "../support/views.js";

// Each source protects `work`. Its first handler does nothing, and its second does or says something.
const SOURCES = {
  "a.rb": "def a\n  work\nrescue A\nrescue B\n  # expected\nend\n",
  "b.rb": "begin\n  work\nrescue A => e\nrescue B\n  log\nend\n",
  "a.php": "<?php try { work(); } catch (A $e) {} catch (B $e) { log(); }",
  "a.dart": "void a() { try { work(); } on A {} catch (e) { log(); } }",
  "a.ex": "try do\n  work()\nrescue\n  _ -> nil\ncatch\n  :exit, why -> log(why)\nend\n",
  "a.scala": "def a = {\n  try work() catch { case _: A => }\n  try work() catch { case _: B => log() }\n}\n",
};

test.each(Object.entries(SOURCES))("a handler that does nothing is known as empty in %s", async (path, text) => {
  const { controls } = (await outlineAt(project({ [path]: text }), path)).facts.flow;
  const found = controls
    .flatMap(({ body, handlers = [] }) => handlers.map((handler) => ({ ...body, handler })))
    .toSorted((a, b) => a.handler.start - b.handler.start)
    .map(({ start, end, handler }) => ({
      protects: text.slice(start, end).includes("work"),
      isEmpty: handler.isEmpty,
    }));
  expect(found).toEqual([
    { protects: true, isEmpty: true },
    { protects: true, isEmpty: false },
  ]);
});
