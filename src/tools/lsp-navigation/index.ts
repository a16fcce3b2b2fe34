import type { Call } from "../../engine/call.js";
import { SightlineError } from "../../model/errors.js";
import { resultWith } from "../../model/result.js";
import { candidatesAnswer } from "../common/candidates.js";
import type { Answer, Tool } from "../tool.js";
import { capabilities, workspaceCapabilities } from "./capabilities.js";
import { codeActions } from "./code-actions.js";
import { completion, documentSymbols, hover, signatureHelp } from "./descriptions.js";
import { goTo, implementations, incomingCalls, outgoingCalls, references } from "./locations.js";
import { renamePreview } from "./rename.js";
import { type Arguments, badCall, type FileRequest, parameters, type Request } from "./request.js";
import { aboutInlineCode, fileOf } from "./source.js";
import { resolveTarget } from "./target.js";
import { workspaceSymbols } from "./workspace-symbols.js";

const POSITION_OPERATIONS = {
  hover,
  definition: (request) => goTo(request, "definition"),
  declaration: (request) => goTo(request, "declaration"),
  typeDefinition: (request) => goTo(request, "typeDefinition"),
  implementation: implementations,
  references,
  incomingCalls,
  outgoingCalls,
  completion,
  signatureHelp,
  codeActions,
  renamePreview,
} satisfies Record<string, (request: Request) => Promise<Answer>>;

/** Operations that claim to list everything, and that lack of trust can make incomplete. */
const EXHAUSTIVE = ["references", "implementation", "incomingCalls", "renamePreview"];

/** Operations that return text written by the server. */
const DESCRIBING = ["hover", "completion", "signatureHelp", "codeActions"];

export const lspNavigation: Tool<Arguments> = {
  name: "lsp_navigation",
  description:
    "Ask the language server: definition, references, types, calls, rename preview. Target a symbol, or a line and a name on it. Never edits.",
  parameters,
  run(args, call) {
    const isInline = args.source !== undefined && args.path === undefined;
    return isInline ? aboutInlineCode(navigate(args, call)) : navigate(args, call);
  },
};

async function navigate(args: Arguments, call: Call): Promise<Answer> {
  const { operation } = args;
  const file = fileOf(call, args);
  if (operation === "workspaceSymbols") return workspaceSymbols(call, args, file);
  if (operation === "capabilities" || operation === "documentSymbols") {
    if (!file && operation === "capabilities") return workspaceCapabilities(call);
    if (!file) throw badCall(`${operation} needs a file`, "Give path or source.");
    const request = await requestAbout(call, args, file);
    return withRemarks(request, operation === "capabilities" ? capabilities(request) : await documentSymbols(request));
  }
  if (operation === "renamePreview" && args.newName === undefined) {
    throw badCall("renamePreview needs the new name", "Give newName.");
  }
  const resolved = await resolveTarget(call, args, file);
  if ("candidates" in resolved) return candidatesAnswer(call, args.symbol ?? "", resolved.candidates, resultWith([]));
  const request = { ...(await requestAbout(call, args, resolved.target.file)), target: resolved.target };
  return withRemarks(request, await POSITION_OPERATIONS[operation](request), resolved.remark);
}

async function requestAbout(call: Call, args: Arguments, file: FileRequest["file"]): Promise<FileRequest> {
  const { engine, snapshot, signal } = call;
  call.progress({ message: "asking the language server" });
  const session = await engine.servers.session(file, { semantic: "wait", snapshot, signal });
  // Crafted source could use types to leak a forbidden value in ways that masking misses, so refuse it.
  const mayQuote = args.source !== undefined && DESCRIBING.includes(args.operation);
  const refusal = mayQuote && session.ok ? await session.value.disclosure.accessErrorInImports(file) : undefined;
  if (refusal)
    throw new SightlineError(
      refusal.code,
      `source imports a file that may not be read: ${refusal.problem}`,
      refusal.mend,
    );
  return { call, args, file, session };
}

function withRemarks({ args, session }: FileRequest, answer: Answer, remark?: string): Answer {
  const mayHide = session.ok && session.value.server.untrustedLimitHides && EXHAUSTIVE.includes(args.operation);
  const mayBeLimited = mayHide || answer.result.status !== "complete" || args.operation === "capabilities";
  const notes = [
    ...answer.result.notes,
    ...(remark ? [remark] : []),
    ...(session.ok ? session.value.notes : []),
    ...(session.ok && mayBeLimited ? session.value.trustNotes() : []),
  ];
  return { ...answer, result: { ...answer.result, notes } };
}
