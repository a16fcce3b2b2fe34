import type { Call } from "../engine/call.js";
import type { Hit } from "../model/entry.js";
import { type Result, resultWith } from "../model/result.js";
import { clip, count, escapedForRegex } from "../model/text.js";
import { hitsAt, renderHits } from "../outline/hits.js";
import { findFiles, findText, listFiles, type TextQuery } from "../search/ripgrep.js";
import { renderMatches } from "./common/matches.js";
import { DEFAULT_LIMIT } from "./common/paging.js";
import { CONTEXT, LIMIT, OFFSET, PATHS } from "./common/parameters.js";
import type { ArgumentsOf, Tool } from "./tool.js";

const LONGEST_CONTEXT = 160;
const REGEX_SYNTAX = /\\[bdsw.(]|\.[*+]|\w\|\w|^\^|\$$|\(\?|\[\^|\[\w-\w/;

const parameters = {
  type: "object",
  properties: {
    pattern: { type: "string", minLength: 1, description: "Plain text, case-sensitive" },
    paths: PATHS,
    regex: { type: "boolean", description: "The pattern is a regular expression; (?i) ignores case" },
    context: CONTEXT,
    tests: { type: "boolean", description: "false skips test files" },
    limit: LIMIT,
    offset: OFFSET,
  },
  required: ["pattern"],
  additionalProperties: false,
} as const;

/** With `context`, also the lines on each side that no other hit shows. */
export interface TextHit extends Hit {
  before?: string[];
  after?: string[];
}

export interface TextSearchResult extends Result {
  hits: TextHit[];
  /** All matching lines. */
  total: number;
}

export const textSearch: Tool<ArgumentsOf<typeof parameters>, TextSearchResult> = {
  name: "text_search",
  description: "Find text in the project. Matching lines are grouped under the handle of the code around them.",
  parameters,
  empty: { hits: [], total: 0 },
  async run({ pattern, paths, regex, context = 0, tests = true, limit = DEFAULT_LIMIT, offset = 0 }, call) {
    const accept = tests ? undefined : (path: string) => call.engine.languages.roles.roleOf(path) !== "test";
    const query = { pattern, paths, regex, accept, signal: call.signal };
    const { matches, total, files, gaps, remarks } = await findText(call.engine.workspace, query, { offset, limit });
    const { hits: bare, gaps: unread } = await hitsAt(call, matches);
    const hits = context > 0 ? withContext(call, bare, context) : bare;
    const hints = total === 0 ? await hintsOnNoMatch(call, query) : [];
    const counts = new Map(files.map(({ path, lines }) => [path, lines]));
    return {
      result: { ...resultWith([...gaps, ...unread], [...hints, ...remarks]), hits, total },
      render: () =>
        renderMatches(call, { items: hits, offset, total, counts }, context > 0 ? renderWithContext : renderHits),
    };
  },
};

function withContext({ snapshot }: Call, hits: readonly Hit[], context: number): TextHit[] {
  return hits.map((hit, at) => {
    const { lines } = snapshot.read(hit.path);
    const [previous, next] = [hits[at - 1], hits[at + 1]].map((other) =>
      other?.path === hit.path ? other.line : undefined,
    );
    const between = (first: number, last: number) =>
      first > last
        ? []
        : lines
            .slice(first, last)
            .split("\n")
            .map((line) => clip(line.trim(), LONGEST_CONTEXT));
    return {
      ...hit,
      before: between(
        Math.max(1, hit.line - context, previous === undefined ? 1 : previous + context + 1),
        hit.line - 1,
      ),
      after: between(hit.line + 1, Math.min(lines.count, hit.line + context, (next ?? Number.POSITIVE_INFINITY) - 1)),
    };
  });
}

/** As in grep, a context line has a dash after its number. */
function renderWithContext(hits: readonly TextHit[]): string[] {
  return renderHits(hits, undefined, ({ line, before = [], after = [] }) => ({
    before: before.map((text, at) => `${line - before.length + at}- ${text}`),
    after: after.map((text, at) => `${line + 1 + at}- ${text}`),
  }));
}

/** Checks for the usual reasons why nothing matched. */
async function hintsOnNoMatch(call: Call, query: TextQuery & { pattern: string }): Promise<string[]> {
  const { pattern, regex } = query;
  if (!regex && REGEX_SYNTAX.test(pattern)) return ["searched as plain text; a regular expression needs regex=true"];
  if (query.accept) return ["tests were left out"];
  const listing = query.paths && (await listFiles(call.engine.workspace, query));
  if (listing?.files.length === 0 && listing.gaps.length === 0) {
    return ['no file there was searched; name an ignored file in paths, or add its folder to the "include" setting'];
  }
  const { files } = await findFiles(call.engine.workspace, { ...query, ignoreCase: true });
  if (files.length === 0) return [];
  const anyCase = `(?i)${regex ? pattern : escapedForRegex(pattern)}`;
  return [`it occurs in another case in ${count(files.length, "file")}: regex=true pattern=${JSON.stringify(anyCase)}`];
}
