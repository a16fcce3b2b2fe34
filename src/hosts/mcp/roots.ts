import { existsSync } from "node:fs";
import path from "node:path";
import {
  CLIENT_CAPABILITIES_META_KEY,
  type InputRequiredResult,
  inputRequired,
  inputResponse,
  type McpRequestContext,
  type Root,
  type Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { pathOfUri } from "../../workspace/paths.js";
import { realRoot } from "../../workspace/root.js";
import { isWithin } from "../../workspace/within.js";
import { worktreeAround } from "../../workspace/worktree.js";
import { absolutePathIn, namedRoots, projectAround } from "../roots.js";
import { rootsFromSettings } from "../settings-roots.js";

const ROOTS_WAIT_MS = 5_000;
/** A Kimi plugin's server starts in the plugin's own folder, which is not the project. */
const PLUGIN_MARKER = "kimi.plugin.json";

/** Chooses the workspace of each call. */
export class McpRoots {
  readonly named?: string[];
  private readonly aroundStart?: string;
  /** If no root is known: the project of the latest absolute path, which later calls also use. */
  private followed?: string;
  /** The worktree that the latest absolute path lay in, where the host named the main checkout. */
  private worktree?: string;
  /** Whether `--root` has fixed the roots, whatever the client offers. */
  readonly isFixed: boolean;

  constructor(flags: readonly string[]) {
    this.named = namedRoots(flags)?.map(realRoot);
    this.isFixed = flags.length > 0;
    this.aroundStart = existsSync(path.resolve(PLUGIN_MARKER)) ? undefined : projectAround(process.cwd());
  }

  guidance(): string[] {
    return this.named || this.aroundStart ? [] : ["Give an absolute path in the first call: it selects the project."];
  }

  choose(offeredByClient: string[], args: unknown): string[] {
    const roots = this.given(offeredByClient, args);
    const [main] = roots;
    if (this.isFixed || !main) return roots;
    const absolute = absolutePathIn(args);
    if (absolute !== undefined && isWithin(main, absolute)) this.worktree = worktreeAround(absolute, main);
    const worktrees = [this.worktree ?? [], offeredByClient.slice(0, 1)].flat();
    const [worktree] = worktrees.flatMap((folder) => worktreeAround(folder, main) ?? []);
    return worktree ? [worktree] : roots;
  }

  /** The note for an answer whose root was chosen by an earlier call. */
  remarkOn(roots: readonly string[], args: unknown): string | undefined {
    const isFollowed = this.worktree !== undefined && roots[0] === this.worktree && absolutePathIn(args) === undefined;
    return isFollowed ? `this is the worktree ${this.worktree}; an absolute path chooses another checkout` : undefined;
  }

  private given(offeredByClient: string[], args: unknown): string[] {
    if (this.named) return this.named;
    if (offeredByClient.length > 0) return offeredByClient;
    if (this.aroundStart) return [this.aroundStart];
    const absolute = absolutePathIn(args);
    if (absolute !== undefined && !(this.followed && isWithin(this.followed, absolute))) {
      this.followed = projectAround(absolute) ?? this.followed;
    }
    return this.followed ? [this.followed] : rootsFromSettings(absolute ?? "The server's folder");
  }
}

/** Gives the folders that the client offers as roots, or the result that asks it for them. */
export type ClientRoots = (context: ServerContext) => Promise<string[] | InputRequiredResult>;

export function clientRootsOf(server: Server, era: McpRequestContext["era"]): ClientRoots {
  if (era === "modern") return rootsInRequest;
  let known: string[] | undefined;
  server.setNotificationHandler("notifications/roots/list_changed", () => {
    known = undefined;
  });
  return async ({ mcpReq }) => {
    if (!server.getClientCapabilities()?.roots) return [];
    known ??= await server.listRoots(undefined, { timeout: ROOTS_WAIT_MS, signal: mcpReq.signal }).then(
      ({ roots }) => foldersOf(roots),
      // Some clients declare roots and do not answer for them. The working directory then decides.
      () => (mcpReq.signal.aborted ? undefined : []),
    );
    return known ?? [];
  };
}

async function rootsInRequest({ mcpReq }: ServerContext): Promise<string[] | InputRequiredResult> {
  const capabilities: { roots?: object } | undefined = Reflect.get(mcpReq.envelope ?? {}, CLIENT_CAPABILITIES_META_KEY);
  if (!capabilities?.roots) return [];
  if (!mcpReq.inputResponses) return inputRequired({ inputRequests: { roots: inputRequired.listRoots() } });
  const response = inputResponse(mcpReq.inputResponses, "roots");
  return response.kind === "roots" ? foldersOf(response.roots) : [];
}

function foldersOf(roots: Root[]): string[] {
  return roots.flatMap(({ uri }) => pathOfUri(uri) ?? []).filter((folder) => existsSync(folder));
}
