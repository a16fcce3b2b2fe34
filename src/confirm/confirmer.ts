// Asks language servers, for one call, where names are defined and whether each hop of a retention chain is right.
import type { Call } from "../engine/call.js";
import { timelyFacts } from "../engine/timely-facts.js";
import type { Claim, Link, Spot } from "../lifecycle/retention/chain.js";
import type { FunctionValue } from "../lifecycle/values/graph.js";
import type { ServerSession } from "../lsp/session.js";
import type { ServerLocation, ServerSymbol } from "../lsp/types.js";
import { remember } from "../model/collections.js";
import type { Hop } from "../model/finding.js";
import { mapped, type Outcome, type Semantic } from "../model/result.js";
import { isInstalled } from "../resolve/modules/node.js";
import type { SourceFile } from "../workspace/source-file.js";
import { type Definition, defines, verdictOn } from "./verdict.js";

type Verdict = Pick<Hop, "state" | "reason">;

/** Limits the queue of requests, which also delays later calls to the same server. */
const MAX_HOPS_CHECKED = 500;

const CONFIRMED: Verdict = { state: "confirmed" };
const UNTYPED_GLOBAL: Verdict = {
  ...CONFIRMED,
  reason: "by its name for the callback; the global has no installed types",
};
const unchecked = (reason: string): Verdict => ({ state: "unchecked", reason });

/** Caches sessions and verdicts, so each question is asked once. */
export class Confirmer {
  /** The servers that answered. */
  readonly servers = new Set<string>();
  /** Why a server could not be asked. */
  readonly obstacles = new Set<string>();
  private readonly sessions = new Map<string, Promise<Outcome<ServerSession>>>();
  private readonly verdicts = new Map<string, Promise<Verdict>>();
  private hopsAsked = 0;

  constructor(
    readonly call: Call,
    readonly semantic: Semantic,
  ) {}

  /** With `start`, a server that is not running is started in the background for later calls. */
  session(file: SourceFile, start: boolean): Promise<Outcome<ServerSession>> {
    const { semantic, call } = this;
    if (semantic === "off") return Promise.resolve({ ok: false, reason: "no language server was asked" });
    return remember(this.sessions, `${start}${file.path}`, async () => {
      const { engine, snapshot, signal, oneShot } = call;
      const session = await engine.servers.session(file, { semantic, start: start && !oneShot, snapshot, signal });
      if (session.ok) this.servers.add(session.value.id);
      else if (start || semantic === "wait") this.obstacles.add(session.reason);
      return session;
    });
  }

  hops(links: readonly Link[]): Promise<Hop[]> {
    // A callback passed directly to its scheduler is obvious from syntax, and not worth starting a server for.
    const start = links.length > 1;
    return Promise.all(
      links.map(async (link) => {
        const { file, at, step, claim } = link;
        const target = claim?.kind === "calls" ? `${claim.target.file.path}:${claim.target.id}` : "";
        const verdict = await remember(this.verdicts, `${file.path}:${at}:${step}:${target}`, () =>
          this.judge(link, start),
        );
        return { path: file.path, line: file.lineAt(at), step, ...verdict };
      }),
    );
  }

  async definitions(session: ServerSession, file: SourceFile, at: number): Promise<Outcome<Definition[]>> {
    const answer = await session.definition(file, file.lines.positionAt(at));
    return answer.ok ? { ok: true, value: await Promise.all(answer.value.map((each) => this.place(each))) } : answer;
  }

  private async place({ absolute, start }: ServerLocation): Promise<Definition> {
    const file = this.call.snapshot.tryRead(absolute);
    if (!file.ok || isInstalled(file.value.path)) return { offset: 0 };
    const parsed = await timelyFacts(this.call, file.value);
    const facts = parsed.ok ? parsed.value : undefined;
    const offset = file.value.lines.offsetAt(start);
    const unit = facts?.units.findLast(({ start, nameAt }) => offset === nameAt || offset === start);
    return { file: file.value, facts, offset, unit };
  }

  private async judge(link: Link, start: boolean): Promise<Verdict> {
    const session = await this.session(link.file.source, start);
    if (!session.ok) return unchecked(session.reason);
    const { claim } = link;
    if (!claim) return unchecked("a language server cannot be asked about this step");
    if (++this.hopsAsked > MAX_HOPS_CHECKED) return unchecked(`a call asks about ${MAX_HOPS_CHECKED} hops at most`);
    if (claim.kind === "same") {
      const verdict = await isAmongReferences(session.value, link, claim.as);
      return verdict.ok ? verdict.value : this.unanswered(verdict.reason);
    }
    const found = await this.definitions(session.value, link.file.source, link.at);
    if (!found.ok) return this.unanswered(found.reason);
    if (found.value.length > 0) return judgeCallee(claim, found.value);
    const isNamed = claim.kind === "library" && (await isCallbackOfGlobal(session.value, link, claim.callback));
    return isNamed ? UNTYPED_GLOBAL : unchecked("the server finds no definition");
  }

  private unanswered(reason: string): Verdict {
    this.obstacles.add(reason);
    return unchecked(reason);
  }
}

/**
 * Without the platform's types, a global such as `setTimeout` has no definition. The server's outline still names the
 * function "setTimeout() callback", which confirms the hop.
 */
async function isCallbackOfGlobal(session: ServerSession, { file, at }: Spot, callback?: FunctionValue) {
  const call = file.flow.calls.find(({ nameAt }) => nameAt === at);
  const callee = call && file.place(call.callee);
  if (callee?.kind !== "global" || callback?.file !== file) return false;
  const symbols = await session.documentSymbols(file.source);
  const isIt = ({ name, range }: ServerSymbol) =>
    name.split(/[^\w$]+/).includes(callee.name) && file.source.lines.offsetAt(range.end) === callback.fact.end;
  return symbols.ok && symbols.value.some(isIt);
}

async function isAmongReferences(session: ServerSession, link: Spot, other: Spot): Promise<Outcome<Verdict>> {
  const { source } = link.file;
  const { line, column } = source.lines.positionAt(link.at);
  const found = await session.references(other.file.source, other.file.source.lines.positionAt(other.at), [source]);
  const isLink = ({ absolute, start, end }: ServerLocation) =>
    absolute === source.absolute && start.line === line && start.column <= column && column <= end.column;
  return mapped(found, (places) =>
    places.some(isLink) ? CONFIRMED : unchecked("the server does not connect the two names; a type may be missing"),
  );
}

function judgeCallee(claim: Exclude<Claim, { kind: "same" }>, found: readonly Definition[]): Verdict {
  const own = claim.kind === "calls" ? claim.target.file.unitOf(claim.target.id) : undefined;
  const state = verdictOn(found, {
    isClaimed: (each) =>
      claim.kind === "calls" ? own !== undefined && defines(each, claim.target.file.path, own) : !each.file,
    isAnother: ({ unit }) => claim.isRefutable && unit?.fn !== undefined,
  });
  if (state === "unchecked") return unchecked("the server resolves it to a declaration, not to the function");
  const { file, unit } = found[0] ?? {};
  return state === "confirmed"
    ? CONFIRMED
    : { state, reason: `it is ${unit?.handle} at ${file?.path}:${unit?.startLine}` };
}
