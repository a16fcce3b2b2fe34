// Runs Sightline beside its peers and prints medians and ratios. See docs/performance.md.
import { parseArgs } from "node:util";
import { explore, references, start, warm } from "./peers/calls.js";
import { again, commands } from "./peers/commands.js";
import { check, foreground, index } from "./peers/indexing.js";
import { pi } from "./peers/pi-start.js";
import { DEFAULT_PEERS_FOLDER, Stage } from "./peers/stage.js";
import { conditionsOf, tableOf, writeFigures } from "./peers/table.js";
import { hunt, outline, tools } from "./peers/tokens.js";

const ROWS = { start, warm, commands, again, explore, references, index, foreground, check, pi, tools, hunt, outline };
const USAGE = `Usage: npm run bench -- CORPUS [--large FOLDER] [--rows ${Object.keys(ROWS)}]
                        [--rounds N] [--peers FOLDER] [--write]`;

function refuse(problem) {
  console.error(`${problem}\n${USAGE}`);
  process.exit(2);
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    large: { type: "string" },
    rows: { type: "string" },
    rounds: { type: "string", default: "3" },
    peers: { type: "string", default: DEFAULT_PEERS_FOLDER },
    write: { type: "boolean" },
  },
});
const [corpus] = positionals;
const chosen = values.rows?.split(",") ?? Object.keys(ROWS);
const rounds = Number(values.rounds);
if (positionals.length !== 1) refuse("Name one corpus folder.");
if (!Number.isInteger(rounds) || rounds < 1) refuse("--rounds takes a whole number from 1.");
if (values.write && values.rows) refuse("--write replaces the whole table, so it cannot go with --rows.");
for (const name of chosen) if (!Object.hasOwn(ROWS, name)) refuse(`There is no row "${name}".`);

const stage = new Stage({ corpus, large: values.large ?? corpus, peers: values.peers, rounds });
const conditions = conditionsOf(stage);
const lines = [];
for (const name of chosen) {
  const began = performance.now();
  try {
    lines.push(...(await ROWS[name](stage)));
  } catch (error) {
    console.error(error);
    lines.push({ what: `\`${name}\``, ours: "not measured" });
    process.exitCode = 1;
  } finally {
    await stage.closeAll();
  }
  console.error(`${name}: ${((performance.now() - began) / 1000).toFixed(0)} s`);
}
const figures = (withTargets) => `${tableOf(lines, { withTargets })}\n\n${conditions}`;
console.log(figures(true));
if (values.write) writeFigures(figures(false));
