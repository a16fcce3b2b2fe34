// The rows that go through a whole tree.
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import astGrep from "@ast-grep/cli/postinstall.js";
import { limitLine, median, medians, ratioLine, timed } from "./measure.js";
import { SIGHTLINE } from "./stage.js";

const IDLE_READS = 50;
const READ_EVERY_MS = 40;
const PEAK_MEMORY = new URL("peak-memory.js", import.meta.url).href;
const PARSE_TREE = fileURLToPath(new URL("parse-tree.js", import.meta.url));

export async function index(stage) {
  const typescript = stage.copyOf(stage.large, /\.[cm]?ts$/);
  const alone = await coldIndex(stage, typescript);
  const search = () => stage.run(process.execPath, [SIGHTLINE, "search", "idle", "reset", "--root", typescript], {});
  const [codegraph, searched] = await medians(stage.rounds, [stage.codegraph(typescript), search], () =>
    stage.closeAll(),
  );
  const whole = await coldIndex(stage, stage.large);
  return [
    ratioLine("Cold index of the TypeScript files, from spawn", alone.cold, "`ast-grep outline`", alone.outline, 4),
    ratioLine("The same", alone.cold, "`codegraph init`", codegraph),
    limitLine("Its peak memory", alone.peak, "MB", 450),
    ratioLine("The same files in another worktree", alone.copy, "`ast-grep outline`", alone.outline),
    ratioLine("First complete `sightline search`, empty cache", searched, "`ast-grep outline`", alone.outline, 2.5),
    ratioLine("Cold index of the whole tree, in all its languages", whole.cold, "`ast-grep outline`", whole.outline, 4),
    limitLine("Its peak memory", whole.peak, "MB", 450),
    ratioLine("Restart on the unchanged tree, from spawn", whole.restart, "`ast-grep outline`", whole.outline, 0.6),
  ];
}

async function coldIndex(stage, cwd) {
  const peaks = [];
  let env;
  const worktree = stage.copyOf(cwd, /./);
  const build = (flags, root = cwd) =>
    stage.run(process.execPath, [...flags, SIGHTLINE, "index", "build", "--root", root, "--no-daemon"], { cwd, env });
  const [cold, restart, copy, outline] = await medians(stage.rounds, [
    async () => {
      env = stage.freshEnv();
      const { stderr } = await build(["--import", PEAK_MEMORY]);
      peaks.push(Number(/peak (\d+) KB/.exec(stderr)[1]) / 1024);
    },
    () => build([]),
    () => build([], worktree),
    () => stage.run(astGrep.resolveBinaryPath(), ["outline", "--lang=typescript", "--json=stream", "."], { cwd }),
  ]);
  return { cold, restart, copy, outline, peak: median(peaks) };
}

export async function foreground(stage) {
  const server = await stage.sightline(stage.large);
  const readsUntil = async (isOver) => {
    const times = [];
    while (!isOver(times.length)) {
      times.push(await timed(() => server.ask("read_enclosing", { path: "index.ts", line: 500 })));
      await sleep(READ_EVERY_MS);
    }
    return median(times);
  };
  const idle = await readsUntil((done) => done === IDLE_READS);
  let isBuilding = true;
  const building = server.ask("workspace_index", { action: "build" }, "index ready").finally(() => {
    isBuilding = false;
  });
  const [busy] = await Promise.all([readsUntil(() => !isBuilding), building]);
  return [ratioLine("A read during a cold index", busy, "when idle", idle, 3)];
}

export async function check(stage) {
  const cwd = stage.corpus;
  const [checked, parsed] = await medians(stage.rounds, [
    () => stage.run(process.execPath, [SIGHTLINE, "check", "--no-daemon"], { cwd, codes: [1] }),
    () => stage.run(process.execPath, [PARSE_TREE], { cwd }),
  ]);
  return [ratioLine("`sightline check`, from spawn", checked, "a cold parse", parsed, 3)];
}
