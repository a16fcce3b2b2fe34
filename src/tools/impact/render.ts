// An impact in about a thousand tokens. Each part has its own share, and says what it leaves out.
import path from "node:path";
import { kindOfFile } from "../../impact/conventions.js";
import { groupBy } from "../../model/collections.js";
import { clip, count, oneLine } from "../../model/text.js";
import { firstFitting } from "../common/budget.js";
import type { Place } from "../common/places.js";
import type { ChangedPlace, ImpactResult } from "./result.js";

/** Paths and handles take about 3.4 bytes a token, and the notes come on top. */
const BYTES = 3_000;
const SHARES = { changed: 0.24, broken: 0.2, findings: 0.12, untested: 0.06, affected: 0.14, tests: 0.18, run: 0.2 };
const LONGEST_HANDLE = 60;
const LONGEST_TEXT = 110;
const LONGEST_VIA = 3;

interface Part {
  name: keyof typeof SHARES;
  render(bytes: number): string[];
}

export function renderImpact(result: ImpactResult, commandsFor: (tests: string[]) => string[], budget: number): string {
  const { changed, broken, findings, untested, affected, tests, totalTests } = result;
  if (changed.length + tests.length === 0) return "no code changed; comments and layout do not count";
  const parts: Part[] = [
    { name: "changed", render: (bytes) => byFile("changed", changed.toSorted(codeFirst), describeChange, bytes) },
    { name: "broken", render: (bytes) => listed("broken", brokenLines(broken), bytes) },
    {
      name: "findings",
      render: (bytes) =>
        listed(
          "new warnings",
          findings.map(
            ({ path, line, rule, message }) => ` ${path}:${line} [${rule}] ${clip(oneLine(message), 2 * LONGEST_TEXT)}`,
          ),
          bytes,
        ),
    },
    { name: "affected", render: (bytes) => byFile("affected", inOrderOfInterest(affected), describeAffected, bytes) },
    {
      name: "tests",
      render: (bytes) =>
        tests.length === 0
          ? [`tests: none of ${totalTests}`]
          : listed("tests", tests.map(describeTest), bytes, ` of ${totalTests}`),
    },
    { name: "run", render: (bytes) => runLines(result, commandsFor, bytes) },
    { name: "untested", render: (bytes) => byFile("untested", untested, nameOf, bytes) },
  ];
  // What a short part does not need goes to the others.
  const sizeOf = (lines: readonly string[]) => Buffer.byteLength(lines.join("\n"));
  const need = new Map(parts.map((part) => [part, sizeOf(part.render(BYTES)) / SHARES[part.name]]));
  let [bytes, shares] = [Math.min(BYTES, budget), Object.values(SHARES).reduce((sum, share) => sum + share)];
  const rendered = new Map<Part, string[]>();
  for (const part of parts.toSorted((a, b) => (need.get(a) ?? 0) - (need.get(b) ?? 0))) {
    const share = SHARES[part.name];
    const lines = part.render(Math.min((bytes * share) / shares, 2 * BYTES * share));
    rendered.set(part, lines);
    [bytes, shares] = [bytes - sizeOf(lines), shares - share];
  }
  return parts.flatMap((part) => rendered.get(part) ?? []).join("\n");
}

const headingOf = (name: string, total: number, shown: number, of = "") =>
  `${name} (${total}${of}${shown < total ? `, first ${shown}` : ""}):`;

function listed(name: string, lines: readonly string[], bytes: number, of = ""): string[] {
  const shown = lines.slice(0, Math.max(1, firstFitting(lines, bytes).length));
  return lines.length === 0 ? [] : [headingOf(name, lines.length, shown.length, of), ...shown];
}

function byFile<P extends Place>(
  name: string,
  places: readonly P[],
  describe: (place: P) => string,
  bytes: number,
): string[] {
  const seen = new Set<string>();
  const costs = places.map(
    (place) => `${seen.has(place.path) || !seen.add(place.path) ? "" : place.path} ${describe(place)}`,
  );
  const shown = places.slice(0, Math.max(1, firstFitting(costs, bytes).length));
  const lines = [...groupBy(shown, ({ path }) => path)].map(([path, inFile]) =>
    ` ${path}: ${inFile.map(describe).join(", ")}`.replace(/: \(top level\)$/, ""),
  );
  return places.length === 0 ? [] : [headingOf(name, places.length, shown.length), ...lines];
}

const codeFirst = (a: Place, b: Place) => Number(isDocumentOrSetting(a)) - Number(isDocumentOrSetting(b));
const isDocumentOrSetting = ({ path }: Place) => ["inert", "documentation"].includes(kindOfFile(path) ?? "");

/** A handle's tail leads to its unit too. */
function shortened(handle: string): string {
  const tail = handle.length > LONGEST_HANDLE ? handle.replace(/^.*\)\/(?=\w)/, "") : handle;
  return clip(tail, LONGEST_HANDLE);
}

const nameOf = ({ handle }: Place) => shortened(handle) || "(top level)";

function describeChange(place: ChangedPlace): string {
  const { change, from, handle, route } = place;
  if (from) return `${handle} (was ${from.handle === handle ? `${handle && "in "}${from.path}` : from.handle})`.trim();
  if (!handle) return `(${change === "modified" ? "top level" : change})`;
  const marks = [change === "modified" ? "" : change, route].filter(Boolean);
  return marks.length > 0 ? `${nameOf(place)} (${marks.join(", ")})` : nameOf(place);
}

function brokenLines(broken: ImpactResult["broken"]): string[] {
  return [...groupBy(broken, ({ reason }) => reason)].flatMap(([reason, uses]) =>
    uses.map(({ path, line, context, error, confidence }, index) => {
      const doubt = confidence === "name-only" ? " (by name only)" : "";
      return `${index === 0 ? ` ${reason}\n` : ""}  ${path}:${line} ${clip(oneLine(error ?? context), error ? LONGEST_TEXT : LONGEST_HANDLE)}${doubt}`;
    }),
  );
}

/** Routes and handlers are what users reach, however far they are. */
function inOrderOfInterest(affected: ImpactResult["affected"]): ImpactResult["affected"] {
  const entries = affected
    .filter(({ entry }) => entry === "route" || entry === "handler")
    .filter(({ confidence }) => confidence !== "name-only");
  return [...new Set([...affected.slice(0, 3), ...entries.slice(0, 5), ...affected])];
}

function describeAffected(place: ImpactResult["affected"][number]): string {
  const mark =
    place.confidence === "name-only" ? "by name only" : (place.route ?? (place.entry === "handler" && "handler"));
  return mark ? `${nameOf(place)} (${mark})` : nameOf(place);
}

function describeTest({ path: test, via, reason }: ImpactResult["tests"][number]): string {
  if (reason) return ` ${test} (widened)`;
  const names = via
    .filter((place) => place.path !== test)
    .map((place) => shortened(place.handle) || path.posix.basename(place.path));
  const steps = names.length > LONGEST_VIA ? [names[0], "…", ...names.slice(1 - LONGEST_VIA)] : names;
  return steps.length > 0 ? ` ${test} > ${steps.join(" > ")}` : ` ${test}`;
}

function runLines(
  { tests, commands }: ImpactResult,
  commandsFor: (tests: string[]) => string[],
  bytes: number,
): string[] {
  const fits = (lines: readonly string[]) => firstFitting(lines, bytes).length === lines.length;
  if (fits(commands)) return commands.map((command) => `run: ${command}`);
  const paths = tests.map(({ path }) => path);
  let nearest = Math.max(1, firstFitting(paths, bytes).length);
  while (nearest > 1 && !fits(commandsFor(paths.slice(0, nearest)))) nearest--;
  const lines = commandsFor(paths.slice(0, nearest)).map((command) => `run: ${command}`);
  const rest = `that runs the nearest ${count(nearest, "file")}; \`sightline impact --tests\` prints all ${tests.length}`;
  return nearest < tests.length ? [...lines, rest] : lines;
}
