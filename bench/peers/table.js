import { readFileSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { packagePath } from "../../dist/workspace/package.js";

const PAGE = packagePath("docs/performance.md");
const FIGURES = /(?<=<!-- figures -->\n)[\s\S]*(?=<!-- \/figures -->)/;

const COLUMNS = ["What", "Sightline", "Beside", "Ratio"];
const TARGET_COLUMNS = ["Target, at most", "Met"];

/** The targets are for contributors, so the manual's table leaves them out. */
export function tableOf(lines, { withTargets }) {
  const heading = withTargets ? [...COLUMNS, ...TARGET_COLUMNS] : COLUMNS;
  const rowOf = (cells) => `| ${cells.slice(0, heading.length).join(" | ")} |`;
  const rows = lines.map(({ what, ours, other = "", ratio = "", target = "", met }) => {
    const verdict = met === undefined ? "" : met ? "yes" : "**no**";
    return rowOf([what, ours, other, ratio, target, verdict]);
  });
  return [rowOf(heading), `|${"---|".repeat(heading.length)}`, ...rows].join("\n");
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
