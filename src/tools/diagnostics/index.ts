import { extname } from "node:path";
import { Repository } from "../../change/git/repository.js";
import { changeSince } from "../../change/git/working-change.js";
import type { Call } from "../../engine/call.js";
import { describeChain } from "../../findings/describe.js";
import { groupBy } from "../../model/collections.js";
import { bySeverity, type Finding } from "../../model/finding.js";
import { type Result, resultWith } from "../../model/result.js";
import { clip, count, oneLine } from "../../model/text.js";
import { renderHits } from "../../outline/hits.js";
import { listFiles } from "../../search/ripgrep.js";
import { namedFiles } from "../common/arguments.js";
import { pageOf, renderListing } from "../common/paging.js";
import { LIMIT, OFFSET, PATHS, TEXT } from "../common/parameters.js";
import type { ArgumentsOf, Tool } from "../tool.js";
import { hasLifecycleRules, lifecycleDiagnosis } from "./lifecycle.js";
import { lspDiagnosis } from "./lsp.js";
import { onlyNew } from "./only-new.js";
import type { DiagnosticsSource } from "./source.js";
import { syntaxDiagnosis } from "./syntax.js";

/** Quick ones first, so that a slow one cannot use up their time. */
const SOURCES = {
  syntax: syntaxDiagnosis,
  lifecycle: lifecycleDiagnosis,
  lsp: lspDiagnosis,
} satisfies Record<Finding["source"], DiagnosticsSource>;

/** Whether a source can check a file, judging by its name. */
const TAKES: Record<Finding["source"], (call: Call, path: string) => boolean> = {
  syntax: ({ engine }, path) => engine.languages.forPath(path) !== undefined,
  lifecycle: ({ engine: { languages } }, path) => hasLifecycleRules(languages, languages.forPath(path)),
  lsp: ({ engine }, path) => engine.servers.takes(path),
};

const SOURCE_NAMES = Object.keys(SOURCES) as (keyof typeof SOURCES)[];
const LONGEST_MESSAGE = 400;

const parameters = {
  type: "object",
  properties: {
    paths: { ...PATHS, minItems: 1 },
    sources: { type: "array", items: { type: "string", enum: SOURCE_NAMES }, minItems: 1 },
    since: { ...TEXT, description: "Only those new since this git revision" },
    tracked: { type: "boolean", description: "Only files in git" },
    limit: LIMIT,
    offset: OFFSET,
  },
  required: ["paths"],
  additionalProperties: false,
} as const;

export interface Findings extends Result {
  findings: Finding[];
  total: number;
}

export const diagnostics: Tool<ArgumentsOf<typeof parameters>, Findings> = {
  name: "diagnostics",
  description:
    "Lifecycle hazards, syntax and type errors in files or folders, most severe first, each with its enclosing function.",
  parameters,
  empty: { findings: [], total: 0 },
  async run(args, timed) {
    // The command line has no time limit here: a CI check that timed out would pass the code that it had not reached.
    const call = timed.oneShot ? { ...timed, signal: timed.cancelled } : timed;
    const { workspace } = call.engine;
    // Read the named files now, so that a binary or oversized one is an error.
    const named = new Set(namedFiles(call, args.paths).map((path) => call.snapshot.read(path).path));
    const sources = SOURCE_NAMES.filter((name) => args.sources?.includes(name) ?? true);
    const repository = args.tracked ? await Repository.open(workspace, call.signal) : undefined;
    const leftOut = new Set(await repository?.untrackedPaths());
    // List only files that some source checks, so that other oversized files cause no gap.
    const accept = (path: string) =>
      !leftOut.has(path) && (named.has(path) || !extname(path) || sources.some((name) => TAKES[name](call, path)));
    const change = args.since === undefined ? undefined : await changeSince(call, args.since);
    const listing = await listFiles(workspace, { paths: args.paths, accept, signal: call.signal });
    const reports = [];
    for (const source of sources) {
      const request = { files: listing.files, named, asked: args.sources !== undefined };
      const diagnose = change ? onlyNew(SOURCES[source], change) : SOURCES[source];
      reports.push({ source, ...(await diagnose(call, request)) });
    }
    const all = reports.flatMap(({ findings }) => findings.filter(({ path }) => !leftOut.has(path))).sort(bySeverity);
    // An oversized file is no gap if the change does not touch it.
    const isListingOld = change?.files.every(
      ({ after, status, path }) => after || status === "removed" || !accept(path),
    );
    const gaps = [...reports.flatMap((report) => report.gaps), ...(isListingOld ? [] : listing.gaps)];
    const ran = reports.filter(({ checked }) => checked > 0);
    if (ran.length === 0 && gaps.length === 0) gaps.push("no file there has a grammar or a language server");
    const result: Findings = {
      ...resultWith(gaps, [
        ...reports.flatMap(({ remarks }) => remarks),
        ...listing.remarks,
        ...(change?.remarks ?? []),
      ]),
      ...(ran.length === 0 && { status: "unavailable" }),
      findings: pageOf(all, args),
      total: all.length,
    };
    const tally = [...groupBy(all, ({ severity }) => severity)].map(([severity, { length }]) =>
      count(length, severity),
    );
    const basis = ran.map(({ source, checked }) => `${source}: ${count(checked, "file")}`).join(", ");
    const heading = ran.length > 0 ? `${tally.join(", ") || "no findings"} (${basis})` : undefined;
    return {
      result,
      render: () => renderListing(call, args, { items: result.findings, total: result.total, heading }, renderFindings),
    };
  },
};

function renderFindings(findings: readonly Finding[]): string[] {
  const describe = ({ severity, source, rule, message, context, path, enclosing, subject, hops = [] }: Finding) => {
    const isElsewhere = subject && (subject.path !== path || subject.handle !== enclosing) && hops.length > 0;
    const holder = isElsewhere ? `${subject.handle} ${subject.path}:${subject.startLine} > ` : "";
    const chain = hops.length > 0 ? `\n    ${holder}${describeChain(hops, subject?.path)}` : "";
    return `${severity} ${clip(oneLine(message), LONGEST_MESSAGE)} [${source} ${rule}]\n    ${context}${chain}`;
  };
  return [...groupBy(findings, ({ severity }) => severity).values()].flatMap((group) => renderHits(group, describe));
}
