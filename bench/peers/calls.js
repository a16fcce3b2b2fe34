// The rows that time tool calls over MCP.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, readFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { rgPath } from "@vscode/ripgrep";
import { createMessageConnection } from "vscode-jsonrpc/node";
import { duration, medians, ratioLine } from "./measure.js";
import { LANGUAGE_SERVER } from "./stage.js";

const WARM_UP_ROUNDS = 10;
const CALLS_A_ROUND = 10;
const USED = { path: "clients/lsp/index.ts", symbol: "resetLSPService" };

const OTHER = "getLSPService";

const report = (server, more) => server.ask("module_report", { path: "index.ts", ...more }, "turn_end");
const read = (server) => server.ask("read_enclosing", { path: "index.ts", line: 2147 }, "resetLSPService");
const lensReport = (lens) => lens.ask("pilens_module_report", { file: "index.ts", view: "compact" }, "dbg");
const lensRead = (lens) => lens.ask("pilens_read_enclosing", { file: "index.ts", line: 2147 }, "resetLSPService");

async function warmMedians(rounds, works) {
  await medians(WARM_UP_ROUNDS, works);
  return medians(rounds * CALLS_A_ROUND, works);
}

export async function start(stage) {
  const [seen, startLens] = [stage.freshEnv(), stage.piLens()];
  const outlineIn = (env) => async () => report(await stage.sightline(stage.corpus, env));
  const works = [
    outlineIn(undefined),
    outlineIn(seen),
    async () => lensReport(await startLens()),
    async () => read(await stage.sightline(stage.corpus)),
    async () => lensRead(await startLens()),
  ];
  await outlineIn(seen)();
  await stage.closeAll();
  const [outline, cached, lensOutline, body, lensBody] = await medians(stage.rounds, works, () => stage.closeAll());
  const running = await stage.sightline(stage.corpus, seen);
  await running.ask("workspace_index", { action: "build" });
  await report(running, { semantic: "wait" });
  const [shared] = await medians(stage.rounds, [outlineIn(seen)], () => stage.closeClients());
  return [
    ratioLine("MCP start to first outline, empty cache", outline, "pi-lens", lensOutline, 0.9),
    ratioLine("The same on a project seen before, its engine running", shared, "pi-lens", lensOutline, 0.4),
    ratioLine("The same, its engine stopped", cached, "pi-lens", lensOutline, 0.4),
    ratioLine("MCP start to first `read_enclosing`", body, "pi-lens", lensBody),
  ];
}

const QUESTIONS = [
  "how does the idle reset of language servers work",
  "where are diagnostics merged and deduplicated",
  "stale ctx crash after the session ends",
];

export async function explore(stage) {
  const server = await stage.sightline(stage.corpus);
  await server.ask("workspace_index", { action: "build" });
  const askAll = (tool) => async () => {
    for (const query of QUESTIONS) await server.ask(tool, { query }, ".ts");
  };
  const [explored, searched] = await warmMedians(stage.rounds, [askAll("explore"), askAll("symbol_search")]);
  return [ratioLine("Warm `explore`, three questions", explored, "`symbol_search`", searched, 10)];
}

export async function warm(stage) {
  const [server, lens] = [await stage.sightline(stage.corpus), await stage.piLens()()];
  const pair = (ours, theirs) => warmMedians(stage.rounds, [ours, () => theirs(lens)]);
  const [bare, lensBare] = await pair(() => report(server, { semantic: "off" }), lensReport);
  const [body, lensBody] = await pair(() => read(server), lensRead);
  await server.ask("workspace_index", { action: "build" });
  await report(server, { semantic: "wait" });
  const confirmed = () => server.ask("module_report", { path: "index.ts" }, "typescript-language-server");
  const [full, lensFull] = await pair(confirmed, lensReport);
  return [
    ratioLine("Warm `module_report`, by syntax alone", bare, "pi-lens", lensBare, 0.2),
    ratioLine("Warm `module_report`, with the index and a language server", full, "pi-lens", lensFull, 0.2),
    ratioLine("Warm `read_enclosing`", body, "pi-lens", lensBody, 0.1),
  ];
}

export async function references(stage) {
  const cwd = stage.copyOf(stage.corpus, /./);
  const server = await stage.sightline(cwd);
  const ask = () => server.ask("lsp_navigation", { operation: "references", ...USED }, USED.symbol);
  const grep = () => stage.run(rgPath, ["--word-regexp", "--fixed-strings", USED.symbol, "."], { cwd: stage.corpus });
  const [ours, bare, ripgrep] = await warmMedians(stage.rounds, [ask, await bareReferences(stage), grep]);
  // A change to any file outdates the text search, and only the last question about a file is remembered.
  const askOther = () => {
    appendFileSync(path.join(cwd, "README.md"), "\n");
    return server.ask("lsp_navigation", { operation: "references", ...USED, symbol: OTHER }, OTHER);
  };
  const [, first] = await warmMedians(1, [askOther, ask]);
  await stage.closeAll();

  const cclsp = await stage.cclsp()();
  const question = { file_path: path.join(stage.corpus, USED.path), symbol_name: USED.symbol };
  const besideCclsp = await warmMedians(1, [() => cclsp.ask("find_references", question, USED.path)]).then(
    ([theirs]) => ratioLine("Warm references, asked again", ours, "cclsp", theirs),
    (error) => {
      // A peer that gives no answer must not cost the line that has a target.
      console.error(error);
      return { what: "Warm references", ours: duration(ours), other: "cclsp: no answer" };
    },
  );
  const floor = ["the bare server and one ripgrep", bare + ripgrep, 1.2];
  return [
    ratioLine("Warm references, asked again", ours, ...floor),
    ratioLine("Warm references, with every doubtful match checked anew", first, ...floor),
    besideCclsp,
  ];
}

/** Gives a function that puts the same question straight to the language server. */
async function bareReferences(stage) {
  const { args, initializationOptions } = LANGUAGE_SERVER;
  const child = spawn(process.execPath, args, { env: stage.freshEnv(), stdio: ["pipe", "pipe", "ignore"] });
  const ended = once(child, "close");
  const connection = createMessageConnection(child.stdout, child.stdin);
  stage.onClose(async () => {
    await connection.sendRequest("shutdown");
    await connection.sendNotification("exit");
    await ended;
  });
  connection.listen();
  const rootUri = pathToFileURL(stage.corpus).href;
  await connection.sendRequest("initialize", {
    processId: process.pid,
    rootUri,
    capabilities: {},
    initializationOptions,
  });
  await connection.sendNotification("initialized", {});

  const file = path.join(stage.corpus, USED.path);
  const [uri, text] = [pathToFileURL(file).href, readFileSync(file, "utf8")];
  const textDocument = { uri, languageId: "typescript", version: 1, text };
  await connection.sendNotification("textDocument/didOpen", { textDocument });
  const lines = text.split("\n");
  const line = lines.findIndex((each) => each.includes(`function ${USED.symbol}(`));
  const position = { line, character: lines[line].indexOf(USED.symbol) };
  const question = { textDocument: { uri }, position, context: { includeDeclaration: true } };
  return async () => {
    const found = await connection.sendRequest("textDocument/references", question);
    if (found.length < 2) throw new Error("the bare server found no use");
  };
}
