import { readFileSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { packagePath } from "../../dist/workspace/package.js";

const PAGE = packagePath("docs/performance.md");
const FIGURES = /(?<=<!-- figures -->\n)[\s\S]*(?=<!-- \/figures -->)/;

export function tableOf(lines) {
  const rows = lines.map(({ what, ours, other = "", ratio = "", target = "", met }) => {
    const verdict = met === undefined ? "" : met ? "yes" : "**no**";
    return `| ${[what, ours, other, ratio, target, verdict].join(" | ")} |`;
  });
  return ["| What | Sightline | Beside | Ratio | Target, at most | Met |", "|---|---|---|---|---|---|", ...rows].join(
    "\n",
  );
}

/** To be taken before the run, whose own work would count as load. */
export function conditionsOf({ corpus, large, rounds }) {
  const command = `npm run bench -- ${path.basename(corpus)} --large ${path.basename(large)} --rounds ${rounds}`;
  const memory = `${Math.round(os.totalmem() / 2 ** 30)} GB`;
  const machine = `${os.availableParallelism()} cores of ${os.cpus()[0].model.trim()}, ${memory}, ${os.type()} ${os.arch()}`;
  return `Command: \`${command}\`.\nMachine: ${machine}, Node ${process.versions.node}. Load average at the start: ${os.loadavg()[0].toFixed(1)}.`;
}

export function writeFigures(figures) {
  const page = readFileSync(PAGE, "utf8");
  if (!FIGURES.test(page)) throw new Error(`${PAGE} has lost the comments that mark its figures`);
  writeFileSync(
    PAGE,
    page.replace(FIGURES, () => `${figures}\n`),
  );
}
