import { relative, resolve, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { explain } from "../../lifecycle/explain.js";
import { RULES } from "../../lifecycle/rules/index.js";
import type { Finding, Hop } from "../../model/finding.js";
import type { Result } from "../../model/result.js";
import { packageVersion } from "../../workspace/package.js";
import { checkoutAround } from "../../workspace/root.js";
import { isWithin } from "../../workspace/within.js";

const ROOT = "ROOT";
const LEVELS = { error: "error", warning: "warning", info: "note" } as const;

/** SARIF reads braces as placeholders and brackets as links, and source text has both. */
const message = (text: string) => ({ text: text.replace(/[\\[\]]/g, "\\$&").replace(/[{}]/g, "$&$&") });

/** GitHub ignores `uriBaseId`, and takes every relative path to start at the repository. */
function locator(root: string, repository: string) {
  return (path: string, startLine: number, endLine?: number) => {
    const absolute = resolve(root, path);
    const artifactLocation = isWithin(repository, absolute)
      ? { uri: relative(repository, absolute).split(sep).map(encodeURIComponent).join("/"), uriBaseId: ROOT }
      : { uri: pathToFileURL(absolute).href };
    return { physicalLocation: { artifactLocation, region: { startLine, endLine } } };
  };
}

/** From the callback that holds the value, along its chain, to the use. */
function codeFlow(
  { subject, path, line, context }: Finding,
  hops: readonly Hop[],
  location: ReturnType<typeof locator>,
) {
  const steps = [
    ...(subject
      ? [{ ...location(subject.path, subject.startLine, subject.endLine), message: message(subject.handle) }]
      : []),
    ...hops.map((hop) => ({ ...location(hop.path, hop.line), message: message(`${hop.step} (${hop.state})`) })),
    { ...location(path, line), message: message(context) },
  ];
  return { threadFlows: [{ locations: steps.map((step) => ({ location: step })) }] };
}

/** A server's or a project's own rule has only its id. */
function descriptorOf(id: string) {
  const rule = RULES.find((each) => each.id === id);
  if (!rule) return { id };
  const page = explain(rule);
  return {
    id,
    shortDescription: message(rule.summary),
    help: { ...message(page), markdown: page.replace(/[{}]/g, "$&$&") },
    defaultConfiguration: { level: LEVELS[rule.severity] },
  };
}

/** A SARIF 2.1.0 log of one run. */
export function sarifOf({ findings, notes, status }: Result & { findings: readonly Finding[] }, root: string) {
  const repository = checkoutAround(root) ?? root;
  const location = locator(root, repository);
  const rules = [...new Set(findings.map(({ rule }) => rule))];
  const run = {
    tool: { driver: { name: "sightline", version: packageVersion(), rules: rules.map(descriptorOf) } },
    originalUriBaseIds: { [ROOT]: { uri: pathToFileURL(`${repository}/`).href } },
    invocations: [
      {
        executionSuccessful: status === "complete",
        toolExecutionNotifications: notes.map((note) => ({
          level: status === "complete" ? "note" : "warning",
          message: message(note),
        })),
      },
    ],
    results: findings.map((finding) => ({
      ruleId: finding.rule,
      ruleIndex: rules.indexOf(finding.rule),
      level: LEVELS[finding.severity],
      message: message(finding.message),
      locations: [location(finding.path, finding.line)],
      codeFlows: finding.hops?.length ? [codeFlow(finding, finding.hops, location)] : undefined,
    })),
  };
  return { $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] };
}
