// `sightline doctor`: checks the installation and the project, and says what to fix.
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import path from "node:path";
import { recover } from "../change/writer/writer.js";
import type { Call } from "../engine/call.js";
import { gatesFolder } from "../guard/ledger/storage.js";
import type { ServerDescription } from "../lsp/catalog.js";
import { type FoundProblem, ProjectChecks, summarise } from "../lsp/checks/index.js";
import { NEEDS_TRUST, planLaunch } from "../lsp/launch.js";
import type { ServerSession } from "../lsp/session.js";
import { groupBy, itemAt } from "../model/collections.js";
import { systemCodeOf } from "../model/errors.js";
import { count } from "../model/text.js";
import { listFiles } from "../search/ripgrep.js";
import { compileGrammar } from "../syntax/wasm.js";
import { cacheFolder } from "../workspace/folders.js";
import { packageJson } from "../workspace/package.js";
import { userSettingsFile } from "../workspace/settings.js";
import type { SourceFile } from "../workspace/source-file.js";
import { HOW_TO_EDIT } from "./choice.js";
import { byServer } from "./common/by-server.js";

export interface ServerHealth {
  id: string;
  /** `found`: installed, but not started because the project has no files for it. */
  state: "works" | "fails" | "found" | "missing" | "needs-trust";
  /** How many of the project's files it is for. */
  files: number;
  /** False for a server that Sightline's tests never run. */
  tested: boolean;
  problem?: string;
}

export interface Checkup {
  /** False if a bundled part or a server that the user added is broken. Missing optional parts do not count. */
  healthy: boolean;
  node: { version: string; required: string; supported: boolean };
  /** Absent outside any project. */
  root?: string;
  trusted: boolean;
  settings: string;
  /** Whether the user's settings let MCP and pi serve the tools that write. */
  edit: boolean;
  grammars: { name: string; optional: boolean; problem?: string }[];
  servers: ServerHealth[];
  /** What the project lacks for correct answers, such as its dependencies. */
  project: string[];
  next: string[];
}

/** Loads every grammar, and starts each server that the project has files for. */
export async function checkUp(call: Call, hasProject: boolean): Promise<Checkup> {
  const { workspace, languages, servers: pool } = call.engine;
  const manifest = packageJson<{ engines: { node: string }; peerDependencies: Record<string, string> }>("package.json");
  const required = manifest.engines.node;
  const { default: satisfies } = await import("semver/functions/satisfies.js");
  const node = { version: process.versions.node, required, supported: satisfies(process.versions.node, required) };
  const paths = hasProject ? (await listFiles(workspace, { signal: call.signal })).files : [];
  const grammars = languages.names
    .flatMap((name) => languages.named(name) ?? [])
    .map((language) => {
      const compiled = compileGrammar(language);
      const optional = Object.hasOwn(manifest.peerDependencies, language.wasm.package ?? "");
      return { name: language.name, optional, problem: compiled.ok ? undefined : compiled.reason };
    });
  const spoken = new Set(paths.map((each) => languages.forPath(each)?.name));
  const used = new Map(byServer(call, paths));
  const servers: ServerHealth[] = [];
  for (const server of pool.catalog) servers.push(await healthOf(call, server, used.get(server.id) ?? []));
  servers.sort((a, b) => b.files - a.files);

  // A server with no install command is bundled, or the user's own.
  const mustWork = ({ id }: ServerHealth) => pool.catalog.some((each) => each.id === id && !each.install);
  const broken = [
    ...(node.supported ? [] : [`use Node ${required}`]),
    ...cacheProblems(),
    ...problemsOf(grammars.filter(({ optional }) => !optional)),
    ...problemsOf(servers.filter(mustWork)),
  ];
  const wanting = servers.flatMap(({ files, problem }) =>
    files > 0 && problem && !broken.includes(problem) ? `for ${count(files, "file")}: ${problem}` : [],
  );
  const project = await projectProblems(call, used);
  return {
    healthy: broken.length === 0,
    node,
    root: hasProject ? workspace.root : undefined,
    trusted: hasProject && workspace.trusts(workspace.root),
    settings: userSettingsFile(),
    edit: workspace.settings.edit ?? false,
    grammars,
    servers,
    project,
    next: [
      ...broken,
      ...(hasProject ? await recover(workspace.fence, call.cancelled) : []),
      ...(hasProject ? [] : ["run this in a project, or name one with --root"]),
      ...problemsOf(grammars.filter(({ name, optional }) => optional && spoken.has(name))),
      ...wanting,
      ...project,
    ],
  };
}

async function projectProblems({ engine, snapshot }: Call, used: ReadonlyMap<string, string[]>): Promise<string[]> {
  const { workspace, servers } = engine;
  const checks = new ProjectChecks(workspace, snapshot);
  const found: FoundProblem[] = [];
  for (const server of servers.catalog) {
    for (const file of used.get(server.id) ?? [])
      found.push(...(await checks.around(server, path.resolve(workspace.root, file))));
  }
  const needed = found.filter(({ optional }) => !optional);
  return [...groupBy(needed, ({ check }) => check).values()].map(summarise);
}

/** Tries a write, since permissions do not show a full or read-only disk. */
function cacheProblems(): string[] {
  for (const folder of [cacheFolder(), gatesFolder()]) {
    try {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      rmSync(mkdtempSync(path.join(folder, "probe-")), { recursive: true });
    } catch (error) {
      const effect = "so no gate can pause an edit and no index is kept";
      return [
        `${folder} cannot be written (${systemCodeOf(error)}), ${effect}; set SIGHTLINE_CACHE_DIR to another folder`,
      ];
    }
  }
  return [];
}

const problemsOf = (parts: readonly { problem?: string }[]) => parts.flatMap(({ problem }) => problem ?? []);

async function healthOf(call: Call, server: ServerDescription, paths: readonly string[]): Promise<ServerHealth> {
  const { engine, snapshot } = call;
  const { id } = server;
  const files = paths.length;
  // The user's own servers have no install command, and are not flagged as untested.
  const about = { id, files, tested: server.tested ?? !server.install };
  const launch =
    files > 0
      ? engine.servers.launchFor(path.resolve(engine.workspace.root, itemAt(paths, 0)), snapshot)
      : planLaunch(server, engine.workspace.root, engine.workspace);
  if (!launch.ok)
    return { ...about, state: launch.reason.includes(NEEDS_TRUST) ? "needs-trust" : "missing", problem: launch.reason };
  if (files === 0) return { ...about, state: "found" };
  call.progress({ message: `starting ${id}` });
  const file = snapshot.tryRead(itemAt(paths, 0));
  if (!file.ok) return { ...about, state: "fails", problem: file.reason };
  const session = await engine.servers.session(file.value, { semantic: "wait", snapshot });
  if (session.ok) return { ...about, state: "works", problem: await buildProblem(session.value, file.value) };
  return {
    ...about,
    state: "fails",
    problem: server.install ? `${session.reason}; to reinstall: ${server.install}` : session.reason,
  };
}

/** A server that could not import the build keeps running, but publishes nothing for any file. */
async function buildProblem(session: ServerSession, file: SourceFile): Promise<string | undefined> {
  if (!session.server.checks?.includes("java-build")) return undefined;
  const answer = await session.diagnostics(file);
  const silence = `${session.id} has not loaded ${file.path}; get the build to run, with its dependencies`;
  return (
    session.buildProblems()[0] ??
    (answer.ok ? undefined : answer.reason.startsWith("pending") ? silence : answer.reason)
  );
}

export function renderCheckup({ node, root, trusted, settings, edit, grammars, servers, next }: Checkup): string {
  const working = grammars.filter(({ problem }) => !problem).map(({ name }) => name);
  const absent = grammars
    .filter(({ problem }) => problem)
    .map(({ name, optional }) => (optional ? `${name} (optional)` : name));
  const states = [...groupBy(servers, ({ state }) => state)].map(
    ([state, group]) =>
      `  ${state}: ${group.map(({ id, files }) => (files > 0 ? `${id} (${count(files, "file")})` : id)).join(", ")}`,
  );
  const untested = servers.flatMap(({ id, tested }) => (tested ? [] : id));
  return [
    `node: ${node.version}${node.supported ? "" : ", not supported"}`,
    `root: ${root ? `${root} (${trusted ? "trusted" : "not trusted: no server runs its code"})` : "none here"}`,
    `user settings: ${settings}`,
    `edits by agents: ${edit ? "on" : `off; ${HOW_TO_EDIT}`}`,
    `grammars, ${working.length} of ${grammars.length}: ${working.join(", ")}`,
    ...(absent.length > 0 ? [`  not loaded: ${absent.join(", ")}`] : []),
    "language servers:",
    ...states,
    ...(untested.length > 0
      ? [`  described from their docs, and never run by Sightline's tests: ${untested.join(", ")}`]
      : []),
    ...(next.length > 0
      ? ["next:", ...next.map((step) => `  ${step}`)]
      : ["next: nothing to fix; try `sightline report <file>`"]),
  ].join("\n");
}
