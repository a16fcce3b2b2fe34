// What a long session leaves on the heap. bench/soak.js measures the whole of it.
import { setImmediate as nextTurn } from "node:timers/promises";
import { queryObjects, setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, onTestFinished, test } from "vitest";
import { Sightline } from "../../src/hosts/library.js";
import { Session } from "../../src/hosts/pi/session.js";
import { timeoutSignal } from "../../src/model/timeout.js";
import { project } from "../support/project.js";
import { usePatience } from "../whole/every-tool.js";

const CALLS = 200;
const VERSIONS = 12;

async function collectGarbage() {
  // A weak reference holds its object until the turn ends.
  await nextTurn();
  setFlagsFromString("--expose-gc");
  runInNewContext("gc")();
}

const HOSTS = {
  "the library": (root) => {
    const sightline = new Sightline({ roots: [root] });
    onTestFinished(() => sightline.dispose());
    return (tool, args) => sightline.call(tool, args);
  },
  "a session of pi": (root) => {
    const session = new Session();
    onTestFinished(() => session.end({ replaced: false }));
    return (tool, args) => session.call(root, tool, args);
  },
};

test.each(Object.keys(HOSTS))("%s keeps no record of a call that has ended", async (host) => {
  usePatience();
  const call = HOSTS[host](project({ "a.ts": "function f() {}\n" }).root);
  const countAfter = async (calls) => {
    for (let done = 0; done < calls; done++) await call("read_enclosing", { path: "a.ts", line: 1 });
    await collectGarbage();
    // Node ties one signal to another by a weak reference.
    return [WeakRef, AbortController].reduce((sum, kind) => sum + queryObjects(kind, { format: "count" }), 0);
  };
  const before = await countAfter(1);
  expect((await countAfter(CALLS)) - before).toBeLessThan(CALLS / 10);
});

test("of a file that is edited again and again, only the last versions stay in memory", async () => {
  usePatience();
  const workspace = project({});
  const { engine } = workspace;
  const caller = { signal: new AbortController().signal, oneShot: false, progress() {} };
  const [facts, outlines] = [[], []];
  for (let version = 0; version < VERSIONS; version++) {
    workspace.write({ "a.ts": `export function v${version}() {}\n` });
    facts.push(new WeakRef((await engine.syntax.factsOf(engine.workspace.snapshot().read("a.ts"))).value));
    await engine.index.read(caller, {}, ({ store }) => outlines.push(new WeakRef(store.outlineOf(store.file("a.ts")))));
  }
  await collectGarbage();
  const living = (references) => references.flatMap((each) => each.deref()?.units[0].name ?? []);
  expect({ facts: living(facts), outlines: living(outlines) }).toEqual({
    facts: ["v9", "v10", "v11"],
    outlines: ["v11"],
  });
});

test("a time limit that is joined to another signal still ends after the garbage is collected", async () => {
  const signal = AbortSignal.any([new AbortController().signal, timeoutSignal(500)]);
  await collectGarbage();
  await expect.poll(() => signal.reason?.name, { timeout: 30_000 }).toBe("TimeoutError");
});
