import type {
  EditToolInput,
  ExtensionContext,
  ToolCallEvent,
  ToolCallEventResult,
  ToolResultEvent,
  ToolResultEventResult,
  WriteToolInput,
} from "@earendil-works/pi-coding-agent";
import type { HostRead } from "../../guard/edit/concern.js";
import { realPath, resolveFrom } from "../../guard/ledger/files.js";
import { keepsReads } from "../../guard/ledger/keeps-reads.js";
import { Ledger } from "../../guard/ledger/ledger.js";
import { recordReceipt } from "../../guard/ledger/receipt.js";
import type { Passage } from "../../guard/ledger/records.js";
import { recordShellReads } from "../../guard/ledger/shell-reads.js";
import type { Passed } from "../../guard/review.js";
import { type FileCall, runInMemory, type Written } from "./in-memory.js";
import type { PiModules } from "./modules.js";
import type { Session } from "./session.js";

/** What pi's read tool adds below the lines, or gives in place of one that is too long. */
const READ_NOTICE = /(\n\n\[(Showing lines|\d+ more lines)[^\n]*|^\[Line \d+ is [^\n]*)\]$/;

const read: HostRead = ({ path }, offset, limit) => `read ${JSON.stringify({ path, offset, limit })}`;

const ledgerOf = (ctx: ExtensionContext) =>
  new Ledger({ host: "pi", session: ctx.sessionManager.getSessionId() }, { keepsReads: keepsReads(ctx.cwd) });

/** Passes the tool calls of one pi session through the gates, and records their results in its ledger. */
export class Gatekeeper {
  /** By call, what the edits that were let through will write. pi checks all calls of a turn before it runs any. */
  readonly planned = new Map<string, Written & Passed>();

  constructor(
    private readonly session: Session,
    private readonly modules: PiModules,
  ) {
    new Ledger({ host: "pi", session: "" }).removeExpired();
  }

  forget(ctx: ExtensionContext): void {
    ledgerOf(ctx).reset();
  }

  async before(event: ToolCallEvent, ctx: ExtensionContext): Promise<ToolCallEventResult | undefined> {
    if (event.toolName !== "edit" && event.toolName !== "write") return undefined;
    const call = event as FileCall;
    const pending = new Map([...this.planned.values()].map(({ path, text }) => [path, text]));
    const written = await runInMemory(this.modules, ctx.cwd, call, (path) => pending.get(realPath(path)));
    if (!written.ok) return undefined;

    const [engine, { reviewEdit }] = await Promise.all([
      this.session.engine(ctx.cwd, true),
      import("../../guard/review.js"),
    ]);
    const toolName = (name: string) => this.session.served.get(name);
    const edits = call.toolName === "edit" ? call.input.edits : [];
    const replacements = edits.map((edit, index) => ({ ...edit, name: `edits[${index}].oldText` }));
    const proposal = { ...written.value, replacements, pending };
    const verdict = await reviewEdit(engine, { ledger: ledgerOf(ctx), read, toolName, signal: ctx.signal }, proposal);
    if (verdict.stop !== undefined) return { block: true, reason: verdict.stop };
    this.planned.set(event.toolCallId, { ...verdict, path: realPath(written.value.path), text: written.value.text });
    return undefined;
  }

  async after(event: ToolResultEvent, ctx: ExtensionContext): Promise<ToolResultEventResult | undefined> {
    const { toolCallId, input, content, structuredContent, isError } = event;
    const ledger = ledgerOf(ctx);
    const planned = this.planned.get(toolCallId);
    if (!planned) return void this.enterRead(ledger, event, ctx.cwd);
    if (isError) return undefined;
    ledger.add(planned.path, planned.written);
    ledger.see(planned.path, ...passagesIn(input));
    const { entries, note } = await planned.followUp();
    ledger.add(planned.path, entries);
    return note ? { content: [...content, { type: "text", text: note }], structuredContent } : undefined;
  }

  private enterRead(ledger: Ledger, event: ToolResultEvent, cwd: string): void {
    const { toolName, input, content } = event;
    const text = content.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n");
    // What a script reads may never reach the model.
    if (event.parentToolCallId !== undefined) return;
    // A command that fails at its end has still printed what came before.
    if (toolName === "bash") recordShellReads(ledger, { command: String(input.command), cwd, output: text });
    if (event.isError) return;
    if (toolName === "read" && content.every(({ type }) => type === "text")) {
      const file = resolveFrom(cwd, String(input.path).replace(/^@/, ""));
      ledger.see(file, { line: Number(input.offset) || 1, text: text.replace(READ_NOTICE, "") });
    } else if (
      ["explore", "read_symbol", "read_enclosing"].some((name) => this.session.served.get(name) === toolName)
    ) {
      recordReceipt(ledger, text, [cwd]);
    }
  }
}

function passagesIn({ content = "", edits = [] }: Partial<EditToolInput & WriteToolInput>): Passage[] {
  return [content, ...edits.map(({ newText }) => newText)].map((text) => ({ text }));
}
