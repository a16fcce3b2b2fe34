// Reads files on demand, starting from the requested ones, and solves their value graph.

import { isDeepStrictEqual } from "node:util";
import type { FileRoles } from "../languages/file-roles.js";
import { remember } from "../model/collections.js";
import { count } from "../model/text.js";
import type { ModuleResolver } from "../resolve/modules/modules.js";
import type { CallFact, FunctionId } from "../syntax/flow-facts.js";
import { platformOf } from "./frameworks/packages.js";
import { callsBehindDropped } from "./summaries/dropped-calls.js";
import { Dispatch } from "./values/dispatch.js";
import {
  type CallSite,
  callerOf,
  type FlowFile,
  type FunctionValue,
  isFunction,
  type LibraryCall,
} from "./values/graph.js";
import { ImportLinker, type Links, linksOf } from "./values/imports.js";
import { LibraryCalls } from "./values/library-calls.js";
import { flowFilesAt, type Sources } from "./values/reading.js";
import { Relevance } from "./values/relevance.js";
import { passedArguments, Solver, type UnreadCall } from "./values/solver.js";

const MAX_FURTHER_FILES = 400;
const STEPS_PER_CHARACTER = 4;
const MIN_STEPS = 1_000_000;

export interface Hint {
  path: string;
  /** The call's index in the file's `flow.calls`. */
  call: number;
  target: { path: string; fn: FunctionId };
}

export interface Question {
  /** The requested files. Others are read as values flow into them. */
  paths: readonly string[];
  /** Which functions of these files to follow into others. Those that capture a short-lived value always are. */
  follow: "none" | "callbacks" | "all";
  /** Whether to read the callees of calls whose result is dropped, where a dropped promise would be a warning. */
  judgesDropped?: boolean;
  /** Further files in which values may originate. */
  origins?: readonly string[];
  /** Callees that a language server found where syntax could not. */
  hints?: readonly Hint[];
}

/** The solved value graph of the requested files and of every file that their values reach. */
export class Program {
  readonly files = new Map<string, FlowFile>();
  /** The reasons why the graph may be incomplete. */
  readonly gaps: string[] = [];
  private readonly solver: Solver = new Solver((site, { symbol }) => this.libraryCalls.apply(site, symbol));
  private readonly libraryCalls: LibraryCalls = new LibraryCalls(this.solver);
  private readonly dispatch = new Dispatch(this.solver);
  private readonly linker = new ImportLinker(this.solver, this.files);
  private readonly links = new Map<FlowFile, Links>();
  private readonly inProcess = new Map<FlowFile, boolean>();
  private readonly tried = new Set<string>();
  private readonly asked: ReadonlySet<string>;
  characters = 0;
  /** False if time ran out or a file could not be read. Any other gap would recur on a retry. */
  isCacheable = true;

  private constructor(
    readonly question: Question,
    readonly roles: FileRoles,
  ) {
    this.asked = new Set(question.paths);
  }

  static async solve(question: Question, sources: Sources): Promise<Program> {
    const program = new Program(question, sources.syntax.languages.roles);
    await program.grow(sources);
    program.noteDropped();
    return program;
  }

  /** The requested files. */
  get subjects(): FlowFile[] {
    return this.question.paths.flatMap((path) => this.files.get(path) ?? []);
  }

  /** Every call that has a model. */
  get modelled(): LibraryCall[] {
    return [...this.files.values()].flatMap((file) => file.allModelled);
  }

  linksOf(file: FlowFile): Links {
    return this.links.get(file) ?? { imports: [], shortcuts: [], neighbours: [] };
  }

  /** Whether an unhandled rejection in a file ends its process. */
  runsInProcess(file: FlowFile): boolean {
    return remember(this.inProcess, file, () => platformOf(file, this.linksOf(file)) === "process");
  }

  /** The calls that receive a relevant value and have no known callee. */
  openCalls(): CallSite[] {
    const relevance = new Relevance((fn) => this.isFollowed(fn));
    const isOpen = (site: CallSite) =>
      !site.file.cell(site.call.callee).values.some(({ kind }) => kind !== "unread" && kind !== "object") &&
      this.isWorthFollowing(site, relevance);
    return [...this.files.values()].flatMap((file) => file.flow.calls.map((call) => ({ file, call })).filter(isOpen));
  }

  hasSameTexts({ snapshot }: Sources): boolean {
    return [...this.files.values()].every(({ path, source }) => {
      const now = snapshot.tryRead(path);
      return now.ok && now.value.hash === source.hash;
    });
  }

  hasSameLinks({ resolver }: Sources): boolean {
    return [...this.links].every(([file, links]) => isDeepStrictEqual(this.resolveLinks(file, resolver), links));
  }

  /** Mocks would pass for real callees, so tests link to the code under test only to follow a test's callbacks. */
  private resolveLinks(file: FlowFile, resolver: ModuleResolver): Links {
    const links = linksOf(file, resolver);
    const isTest = (path: string) => this.roles.roleOf(path) === "test";
    if (!isTest(file.path)) return { ...links, neighbours: links.neighbours.filter((path) => !isTest(path)) };
    if (this.question.follow !== "none" && this.asked.has(file.path)) return links;
    return {
      ...links,
      imports: links.imports.map((target) => ({ ...target, files: target.files.filter(isTest) })),
      shortcuts: links.shortcuts.filter(({ files }) => files.every(isTest)),
      neighbours: links.neighbours.filter(isTest),
    };
  }

  private async grow(sources: Sources): Promise<void> {
    const { paths, origins = [], hints = [] } = this.question;
    const first = [...new Set([...paths, ...origins, ...hints.flatMap(({ path, target }) => [path, target.path])])];
    for (let wanted = first; wanted.length > 0; wanted = this.wanted()) {
      if (this.tried.size > 0 && this.tried.size + wanted.length > first.length + MAX_FURTHER_FILES) {
        this.gaps.push(`callbacks were followed through ${this.files.size} files and no further`);
        return;
      }
      const added = await this.read(wanted, sources);
      if (sources.signal.aborted) this.gaps.push("the time for following callbacks ran out (limits.callMs)");
      if (sources.signal.aborted || this.gaps.length > 0) this.isCacheable = false;
      for (const file of added) this.linker.link(file, this.linksOf(file));
      if (wanted === first) for (const hint of hints) this.takeHint(hint);
      if (!this.settle(added)) this.gaps.push("following callbacks used up its step budget");
      else if (!sources.signal.aborted) continue;
      return;
    }
  }

  private noteDropped(): void {
    const dropped = [...this.solver.graph.dropped].filter(isFunction).filter(({ file }) => this.asked.has(file.path));
    if (dropped.length === 0) return;
    this.gaps.push(`${count(dropped.length, "function")} could not be followed through a helper that takes too many`);
  }

  private takeHint({ path, call, target }: Hint): void {
    const [file, targetFile] = [this.files.get(path), this.files.get(target.path)];
    const callee = file?.flow.calls[call]?.callee;
    if (file && targetFile && callee !== undefined)
      this.solver.graph.source(targetFile.function(target.fn), file.cell(callee));
  }

  private settle(added: readonly FlowFile[]): boolean {
    if (!this.solver.graph.settle(this.maxSteps)) return false;
    this.dispatch.connect(added);
    if (!this.solver.graph.settle(this.maxSteps)) return false;
    for (const file of added) this.libraryCalls.guess(file);
    this.libraryCalls.deliverEvents();
    return this.solver.graph.settle(this.maxSteps);
  }

  /** Solves each file while the parsers work on the next ones. The order is deterministic. */
  private async read(paths: readonly string[], sources: Sources): Promise<FlowFile[]> {
    const total = this.tried.size + paths.length;
    const files: FlowFile[] = [];
    for await (const { path, file } of flowFilesAt(paths, sources)) {
      this.tried.add(path);
      sources.onRead?.(this.tried.size, total);
      if (!file?.ok) {
        if (file) this.gaps.push(file.reason);
        continue;
      }
      files.push(file.value);
      this.add(file.value, sources.resolver);
    }
    return files;
  }

  private add(file: FlowFile, resolver: ModuleResolver): void {
    this.files.set(file.path, file);
    file.peers = this.files;
    this.links.set(file, this.resolveLinks(file, resolver));
    this.characters += file.source.text.length;
    this.solver.add(file);
    this.libraryCalls.bindHandlers(file);
    this.solver.graph.settle(this.maxSteps);
  }

  private get maxSteps(): number {
    return MIN_STEPS + this.characters * STEPS_PER_CHARACTER;
  }

  /** The unread files to load next: neighbours, and those that define a callee or callback which matters. */
  private wanted(): string[] {
    const relevance = new Relevance((fn) => this.isFollowed(fn));
    const wanted = new Set([...this.links.values()].flatMap(({ neighbours }) => neighbours));
    const unread = this.solver.unreadCalls.filter(({ callee }) => !this.tried.has(callee.path));
    const decisive = this.question.judgesDropped && unread.length > 0 ? callsBehindDropped(this.subjects) : undefined;
    for (const site of unread) {
      const { path } = site.callee;
      if (!wanted.has(path) && (decisive?.has(site.call) || this.needsCallee(site, relevance))) wanted.add(path);
    }
    return [...wanted].filter((path) => !this.tried.has(path)).sort();
  }

  private needsCallee(site: UnreadCall, relevance: Relevance): boolean {
    const isAsked = this.asked.has(site.file.path);
    return site.calledBack
      ? isAsked
      : (isAsked && (dropsAsyncWork(site) || isCallInTimer(site))) || this.isWorthFollowing(site, relevance);
  }

  private isWorthFollowing(site: CallSite, relevance: Relevance): boolean {
    // `map` or `then` on a result from an unread file is hardly ever a method that the file defines.
    const effect = this.libraryCalls.guessFor(site)?.model.effect;
    if (effect === "calls" || effect === "continues") return false;
    return passedArguments(site.file, site.call.arguments).some(({ cell }) => cell && relevance.isIn(cell));
  }

  private isFollowed({ file, id }: FunctionValue): boolean {
    const { follow } = this.question;
    return (
      this.asked.has(file.path) &&
      (follow === "all" || (follow === "callbacks" && file.unitOf(id)?.category === "callback"))
    );
  }
}

/** A callee that receives async work, and whose result is dropped, may be a wrapper that starts a task. */
function dropsAsyncWork({ file, call }: CallSite): boolean {
  const producers = call.arguments.flatMap(({ place }) => file.producerOf(place) ?? []);
  const isAsync = ({ callee, usage }: CallFact) =>
    usage === "used" && file.cell(callee).values.some((value) => value.kind === "function" && value.fact.async);
  const isNamedSo = producers.length > 0 && file.looksLike("starters", file.place(call.callee).name);
  return call.usage === "discarded" && (isNamedSo || producers.some(isAsync));
}

/** A call in a timer's callback. Only the callee's own file shows whether it catches its errors. */
function isCallInTimer(site: CallSite): boolean {
  const { usage } = site.call;
  return usage !== "used" && callerOf(site).incoming.some(({ symbol }) => symbol?.model.effect === "schedules");
}
