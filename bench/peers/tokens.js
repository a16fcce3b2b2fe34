// The rows that count tokens, in the o200k encoding.
import { readFileSync } from "node:fs";
import path from "node:path";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { limitLine, median, whole } from "./measure.js";
import { sourcesIn } from "./sources.js";

const LONG_FILE_LINES = 300;
const MOST_OUTLINE_PERCENT = 8;
const WRAPPER = "handleTurnEnd.resetLSPService";

const tokensIn = (text) => countTokens(text, { disallowedSpecial: new Set() });

/** What a model is shown of the tools. */
async function listTokens(server) {
  const shown = (await server.tools()).map(({ name, description, inputSchema }) => ({
    name,
    description,
    inputSchema,
  }));
  return tokensIn(JSON.stringify(shown));
}

export async function tools(stage) {
  const all = await listTokens(await stage.sightline(stage.corpus));
  const core = await listTokens(await stage.sightline(stage.corpus, stage.freshEnv(), ["--tools", "core"]));
  const lens = await listTokens(await stage.piLens()());
  const cclsp = await listTokens(await stage.cclsp()());
  return [
    limitLine("The list of all tools", all, "tokens", 2800, `pi-lens: ${whole(lens)}; cclsp: ${whole(cclsp)}`),
    limitLine("The list of `core`", core, "tokens", 1700),
  ];
}

export async function hunt(stage) {
  const server = await stage.sightline(stage.corpus);
  const answers = [
    await server.ask("module_report", { path: "index.ts", focus: "stale ctx timer", view: "summary" }, WRAPPER),
    await server.ask("read_symbol", { path: "index.ts", symbol: WRAPPER }, "ctx.ui"),
    await server.ask("read_enclosing", { path: "clients/runtime-turn.ts", line: 75 }, "resetFn()"),
  ];
  const what = `From a focused summary to the stale wrapper and its timer, in ${answers.length} calls`;
  return [limitLine(what, tokensIn(answers.join("\n")), "tokens", 600)];
}

export async function outline(stage) {
  const server = await stage.sightline(stage.corpus);
  await server.ask("workspace_index", { action: "build" });
  const shares = [];
  for (const file of sourcesIn(stage.corpus)) {
    const text = readFileSync(path.join(stage.corpus, file), "utf8");
    if (text.trimEnd().split("\n").length <= LONG_FILE_LINES) continue;
    shares.push(tokensIn(await server.ask("module_report", { path: file, semantic: "off" })) / tokensIn(text));
  }
  const percent = median(shares) * 100;
  return [
    {
      what: `A default outline: the median of the ${shares.length} files over ${LONG_FILE_LINES} lines`,
      ours: `${percent.toFixed(1)}% of the file's tokens`,
      target: `${MOST_OUTLINE_PERCENT}%`,
      met: percent <= MOST_OUTLINE_PERCENT,
    },
  ];
}
