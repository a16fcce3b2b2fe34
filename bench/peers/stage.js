// Starts the programs that are compared. Each gets a scratch home and none of the caller's environment but PATH.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import os from "node:os";
import path from "node:path";
import { text } from "node:stream/consumers";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { packagePath } from "../../dist/workspace/package.js";
import { scratchFolder } from "../support.js";

export const DEFAULT_PEERS_FOLDER = path.join(os.tmpdir(), "sightline-peers");
const PEERS = { "pi-lens": "3.8.73", cclsp: "0.7.0", "@colbymchenry/codegraph": "1.6.1" };
export const SIGHTLINE = packagePath("dist/bundle/sightline.cjs");
/** The server that Sightline would pick, set up in the same way. It fetches no types. */
export const LANGUAGE_SERVER = {
  args: [packagePath("node_modules/typescript-language-server/lib/cli.mjs"), "--stdio"],
  initializationOptions: {
    disableAutomaticTypingAcquisition: true,
    tsserver: { path: packagePath("node_modules/typescript/lib/tsserver.js"), useSyntaxServer: "never" },
  },
};
const CALL_MS = 300_000;

export class Stage {
  #scratch = scratchFolder();
  #closers = [];
  #environments = [];

  constructor({ corpus, large, peers, rounds }) {
    this.corpus = realpathSync(corpus);
    this.large = realpathSync(large);
    this.peers = path.resolve(peers);
    this.rounds = rounds;
  }

  /** Programs that share an environment share their caches. */
  freshEnv() {
    const home = mkdtempSync(path.join(this.#scratch, "home-"));
    const env = { PATH: process.env.PATH, HOME: home, TMPDIR: home, SIGHTLINE_CACHE_DIR: path.join(home, "cache") };
    this.#environments.push(env);
    return env;
  }

  /** A project of those files of a tree whose paths match. */
  copyOf(tree, pattern) {
    const copy = mkdtempSync(path.join(this.#scratch, "part-"));
    cpSync(tree, copy, { recursive: true, filter: (file) => pattern.test(file) || statSync(file).isDirectory() });
    return copy;
  }

  sightline(root, env = this.freshEnv(), flags = []) {
    return this.#serve([SIGHTLINE, "mcp", "--root", root, ...flags], root, env);
  }

  /** These two give a function that starts the peer, so that installing and copying are not timed. */
  piLens() {
    const server = this.#installed("pi-lens", "dist/mcp/server.js");
    // It may write into its project.
    const cwd = path.join(this.#scratch, "copy");
    if (!existsSync(cwd)) cpSync(this.corpus, cwd, { recursive: true });
    const env = { ...this.freshEnv(), PI_LENS_DISABLE_LSP_INSTALL: "1", PI_LENS_DISABLE_TOOL_INSTALL: "1" };
    return () => this.#serve([server, `--cwd=${cwd}`], cwd, env);
  }

  cclsp() {
    const server = this.#installed("cclsp", "dist/index.js");
    const env = this.freshEnv();
    const { args, initializationOptions } = LANGUAGE_SERVER;
    const servers = [
      { extensions: ["ts"], command: [process.execPath, ...args], rootDir: this.corpus, initializationOptions },
    ];
    const config = path.join(env.HOME, "cclsp.json");
    writeFileSync(config, JSON.stringify({ servers }));
    return () => this.#serve([server], this.corpus, { ...env, CCLSP_CONFIG_PATH: config });
  }

  /** Gives a function that indexes a tree from nothing. codegraph writes into it, so it must be a copy. */
  codegraph(cwd) {
    const program = this.#installed("@colbymchenry/codegraph", "npm-shim.js");
    const quiet = { CODEGRAPH_TELEMETRY: "0", DO_NOT_TRACK: "1", CODEGRAPH_NO_DAEMON: "1", CODEGRAPH_NO_DOWNLOAD: "1" };
    return async () => {
      await this.run(process.execPath, [program, "init"], { cwd, env: { ...this.freshEnv(), ...quiet } });
      rmSync(path.join(cwd, ".codegraph"), { recursive: true });
    };
  }

  /** Runs a program to its end. Gives its standard error, and its output if that is asked for. */
  async run(program, args, { cwd, env = this.freshEnv(), codes = [0], output = "ignore", input }) {
    const child = spawn(program, args, { cwd, env, stdio: [input ? "pipe" : "ignore", output, "pipe"] });
    child.stdin?.end(input);
    const printed = [child.stdout, child.stderr].map((stream) => stream && text(stream));
    const [[code], stdout, stderr] = await Promise.all([once(child, "close"), ...printed]);
    if (!codes.includes(code)) throw new Error(`${program} ${args.join(" ")} ended with ${code}: ${stderr}`);
    return { stdout, stderr };
  }

  onClose(close) {
    this.#closers.push(close);
  }

  async closeClients() {
    await Promise.all(this.#closers.splice(0).map((close) => close()));
  }

  /** Also stops the shared engines. */
  async closeAll() {
    await this.closeClients();
    for (const env of this.#environments) {
      const records = path.join(env.SIGHTLINE_CACHE_DIR, "engines");
      const isRunning = existsSync(records) && readdirSync(records).length > 0;
      if (isRunning) await this.run(process.execPath, [SIGHTLINE, "stop", "--all"], { env });
    }
  }

  #installed(name, file) {
    const program = path.join(this.peers, "node_modules", name, file);
    if (!existsSync(program)) {
      mkdirSync(this.peers, { recursive: true });
      const args = ["install", "--ignore-scripts", "--prefix", this.peers, `${name}@${PEERS[name]}`];
      execFileSync("npm", args, { stdio: ["ignore", process.stderr, process.stderr] });
    }
    return program;
  }

  async #serve(args, cwd, env) {
    const client = new Client({ name: "bench", version: "1" });
    this.onClose(() => client.close());
    await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd, env, stderr: "ignore" }));
    return {
      tools: async () => (await client.listTools()).tools,
      /** A fast wrong answer is no result, so each must hold what is expected of it. */
      async ask(name, toolArgs, expected = "") {
        const { content, isError } = await client.callTool({ name, arguments: toolArgs }, { timeout: CALL_MS });
        const answer = content.map((part) => part.text).join("\n");
        if (isError || !answer.includes(expected)) throw new Error(`${name} answered: ${answer.slice(0, 500)}`);
        return answer;
      },
    };
  }
}
