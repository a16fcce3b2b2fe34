import type { Call } from "../engine/call.js";
import { hitsAt, renderHits } from "../entries/hits.js";
import type { Hit } from "../model/entry.js";
import { type Result, resultWith } from "../model/result.js";
import { count, escapedForRegex } from "../model/text.js";
import { findFiles, findText, listFiles, type TextQuery } from "../search/ripgrep.js";
import { renderMatches } from "./common/matches.js";
import { DEFAULT_LIMIT } from "./common/paging.js";
import { LIMIT, OFFSET, PATHS } from "./common/parameters.js";
import type { ArgumentsOf, Tool } from "./tool.js";

const REGEX_SYNTAX = /\\[bdsw.(]|\.[*+]|\w\|\w|^\^|\$$|\(\?|\[\^|\[\w-\w/;

const parameters = {
  type: "object",
  properties: {
    pattern: { type: "string", minLength: 1, description: "Plain text, case-sensitive" },
    paths: PATHS,
    regex: { type: "boolean", description: "The pattern is a regular expression; (?i) ignores case" },
    limit: LIMIT,
    offset: OFFSET,
  },
  required: ["pattern"],
  additionalProperties: false,
} as const;

export interface TextSearchResult extends Result {
  hits: Hit[];
  /** All matching lines. */
  total: number;
}

export const textSearch: Tool<ArgumentsOf<typeof parameters>, TextSearchResult> = {
  name: "text_search",
  description: "Find text in the project. Matching lines are grouped under the handle of the code around them.",
  parameters,
  empty: { hits: [], total: 0 },
  async run({ pattern, paths, regex, limit = DEFAULT_LIMIT, offset = 0 }, call) {
    const query = { pattern, paths, regex, signal: call.signal };
    const { matches, total, files, gaps, remarks } = await findText(call.engine.workspace, query, { offset, limit });
    const { hits, gaps: unread } = await hitsAt(call, matches);
    const hints = total === 0 ? await hintsOnNoMatch(call, query) : [];
    const counts = new Map(files.map(({ path, lines }) => [path, lines]));
    return {
      result: { ...resultWith([...gaps, ...unread], [...hints, ...remarks]), hits, total },
      render: () => renderMatches(call, { items: hits, offset, total, counts }, renderHits),
    };
  },
};

/** The usual reasons for finding nothing. */
async function hintsOnNoMatch(call: Call, query: TextQuery & { pattern: string }): Promise<string[]> {
  const { pattern, regex } = query;
  if (!regex && REGEX_SYNTAX.test(pattern)) return ["searched as plain text; a regular expression needs regex=true"];
  const listing = query.paths && (await listFiles(call.engine.workspace, query));
  if (listing?.files.length === 0 && listing.gaps.length === 0) {
    return ['no file there was searched; name an ignored file outright, or add its folder to the "include" setting'];
  }
  const { files } = await findFiles(call.engine.workspace, { ...query, ignoreCase: true });
  if (files.length === 0) return [];
  const anyCase = `(?i)${regex ? pattern : escapedForRegex(pattern)}`;
  return [`it occurs in another case in ${count(files.length, "file")}: regex=true pattern=${JSON.stringify(anyCase)}`];
}
