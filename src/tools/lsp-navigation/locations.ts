// The operations whose answer is a list of places.

import { coveredBy } from "../../confirm/verdict.js";
import type { Call } from "../../engine/call.js";
import { canUse } from "../../lsp/catalog.js";
import type { ServerSession } from "../../lsp/session.js";
import { keyOf, type ServerLocation } from "../../lsp/types.js";
import { type Result, resultWith } from "../../model/result.js";
import { count } from "../../model/text.js";
import { type CheckedReferences, checkedReferences } from "../../references/cross-check.js";
import { type NameUse, sortMatches, usesInWorkspace } from "../../references/text-matches.js";
import { usesAsCall, usesAsValue } from "../../references/value-uses.js";
import { pageOf, renderListing } from "../common/paging.js";
import { type Answer, unavailable } from "../tool.js";
import { declarationsByName } from "./declarations.js";
import { byName, compactPlaces, confirmed, type Found, inOrder, type Place, placesOf, renderPlaces } from "./places.js";
import { type Arguments, ask, nothingAt, type Request } from "./request.js";

export interface Places extends Result {
  hits: Place[];
  total: number;
  /** Matches of the name in comments, strings and other languages. */
  mentions?: { path: string; line: number }[];
}

export interface Listing {
  found: Found[];
  heading?: string;
  gaps?: string[];
  remarks?: string[];
  mentions?: NameUse[];
  excerpts?: boolean;
}

export async function listPlaces(
  call: Call,
  args: Arguments,
  session: ServerSession | undefined,
  listing: Listing,
): Promise<Answer<Places>> {
  const { found, heading, gaps = [], remarks, excerpts } = listing;
  const hits = await placesOf(call, session, pageOf(found, args), excerpts);
  const mentions = listing.mentions?.map(({ file, line }) => ({ path: file.path, line }));
  const footer = mentions?.length ? [`in comments, strings or other languages: ${compactPlaces(mentions)}`] : [];
  return {
    result: { ...resultWith(gaps, remarks), hits, total: found.length, mentions },
    render: () => renderListing(call, args, { items: hits, total: found.length, heading, footer }, renderPlaces),
  };
}

const list = ({ call, args, session }: Request, listing: Listing) =>
  listPlaces(call, args, session.ok ? session.value : undefined, listing);

export async function goTo(
  request: Request,
  operation: "definition" | "declaration" | "typeDefinition",
): Promise<Answer> {
  const { call, file, target } = request;
  // In a language without separate declarations, the definition is the declaration.
  const asked = (session: ServerSession) =>
    operation === "declaration" && !session.operations().includes(operation) ? "definition" : operation;
  const answer = await ask(request, (session) => session[asked(session)](file, target));
  if (answer.ok && answer.value.length > 0) {
    return list(request, { found: answer.value.map((each) => confirmed(each)), excerpts: true });
  }
  const reason = answer.ok ? nothingAt(request, operation) : answer.reason;
  if (operation === "typeDefinition" || !target.name) return unavailable(reason);
  const found = await declarationsByName(call, target.name, (path) =>
    canUse(call.engine.servers.catalog, file.path, path),
  );
  return found.length > 0
    ? list(request, { found, gaps: [reason], excerpts: found.length === 1 })
    : unavailable(reason);
}

/** The references, checked against a text search. Every answer about a symbol's users starts from them. */
const crossChecked = (request: Request) =>
  ask(request, (session) => checkedReferences(request.call, session, request.target));

/** The fallback when the server cannot answer: the name's text matches. */
export async function byText(request: Request, reason: string): Promise<Answer> {
  const { call, target } = request;
  if (!target.name || call.signal.aborted) return unavailable(reason);
  const { code, mentions, gaps, remarks } = await sortMatches(call, target, await usesInWorkspace(call, target));
  return list(request, { found: inOrder(code.map(byName)), mentions, gaps: [reason, ...gaps], remarks });
}

function unconfirmedGaps({ code, gaps }: CheckedReferences): string[] {
  const matches = count(code.length, "text match", "text matches");
  return code.length > 0
    ? [`the server could not confirm or rule out ${matches}; read before relying on this`, ...gaps]
    : gaps;
}

export async function references(request: Request): Promise<Answer> {
  const check = await crossChecked(request);
  if (!check.ok) return byText(request, check.reason);
  const { confirmed: all, declarations, code, mentions, namesakes } = check.value;
  const isDeclaration = (location: ServerLocation) => declarations.map(keyOf).includes(keyOf(location));
  const [declared, used] = [all.filter(isDeclaration), inOrder(all.filter((each) => !isDeclaration(each)))];
  const home = used.filter(({ absolute }) => absolute === declared[0]?.absolute);
  const uses = [...new Set([...home, ...used])].map((each) => confirmed(each));
  return list(request, {
    heading: `${count(used.length, "use")} of ${request.target.name}`,
    found: [...declared.map((each) => confirmed(each, "declaration")), ...uses, ...inOrder(code.map(byName))],
    mentions,
    gaps: unconfirmedGaps(check.value),
    remarks: check.value.remarks.concat(
      namesakes.length > 0
        ? [`left out ${count(namesakes.length, "match", "matches")} that the server resolves to other symbols`]
        : [],
    ),
  });
}

/** The gaps of an operation that is likely to miss the same places as the server's references did. */
function gapsFromUnlisted({ code, unlisted, gaps }: CheckedReferences, { call }: Request): string[] {
  const places = [
    ...unlisted.map(({ absolute, start }) => ({
      path: call.engine.workspace.fence.display(absolute),
      line: start.line,
    })),
    ...code.map(({ file, line }) => ({ path: file.path, line })),
  ];
  return places.length > 0
    ? [`the server's answer may lack these text matches: ${compactPlaces(places)}`, ...gaps]
    : gaps;
}

export async function implementations(request: Request): Promise<Answer> {
  const { file, target } = request;
  const check = await crossChecked(request);
  if (!check.ok) return unavailable(check.reason);
  const answer = await ask(request, (session) => session.implementation(file, target, check.value.keyFiles));
  if (!answer.ok) return unavailable(answer.reason);
  return list(request, {
    heading: `${count(answer.value.length, "implementation")} of ${target.name}`,
    found: inOrder(answer.value).map((each) => confirmed(each)),
    gaps: gapsFromUnlisted(check.value, request),
    remarks: check.value.remarks,
  });
}

export async function incomingCalls(request: Request): Promise<Answer> {
  const { file, target } = request;
  const check = await crossChecked(request);
  if (!check.ok) return byText(request, check.reason);
  const answer = await ask(request, (session) => session.calls("incoming", file, target, check.value.keyFiles));
  if (!answer.ok || !answer.value)
    return unavailable(
      answer.ok ? nothingAt(request, "function") : answer.reason,
      "operation=references lists its uses",
    );
  const listed = answer.value.flatMap((each) => (each.sites.length > 0 ? each.sites : [each.other]));
  const isAccountedFor = coveredBy([...listed, ...check.value.declarations]);
  const unlisted = check.value.confirmed.filter(({ absolute, start }) => !isAccountedFor(absolute, start));
  // A server's call hierarchy can silently miss calls that its references include, such as outside a build.
  const missed = await usesAsCall(request.call, unlisted);
  const sites = [...listed, ...missed];
  const others = unlisted.filter((each) => !missed.includes(each));
  const values = await usesAsValue(
    request.call,
    answer.value.flatMap((each) => each.sites),
  );
  const beside = values.size > 0 ? `, and ${count(values.size, "use")} as a value` : "";
  return list(request, {
    heading: `${count(sites.length - values.size, "call")} of ${target.name}${beside}`,
    found: inOrder(sites).map((each) => confirmed(each, values.has(each) ? "as a value" : undefined)),
    gaps: gapsFromUnlisted(check.value, request),
    remarks: check.value.remarks.concat(
      others.length > 0
        ? [`${count(others.length, "other use")}, such as an import or a value passed on: operation=references`]
        : [],
    ),
  });
}

export async function outgoingCalls(request: Request): Promise<Answer> {
  const { call, file, target } = request;
  const answer = await ask(request, (session) => session.calls("outgoing", file, target));
  if (!answer.ok || !answer.value) return unavailable(answer.ok ? nothingAt(request, "function") : answer.reason);
  const isOwn = ({ other }: { other: ServerLocation }) => Number(call.engine.workspace.fence.contains(other.absolute));
  const callees = answer.value.toSorted((a, b) => isOwn(b) - isOwn(a));
  return list(request, {
    heading: `${target.name} calls ${count(callees.length, "function")} that the server can resolve`,
    found: callees.map(({ other, sites }) =>
      confirmed(other, `called on line ${[...new Set(sites.map(({ start }) => start.line))].join(",")}`),
    ),
  });
}
