// A pi extension that adds the model `scripted/model`. Its prompt is its script: a JSON list of turns,
// each a list of `[tool, arguments]`. When they are used up it says what system prompt it was given.
import { fauxAssistantMessage, fauxProvider, fauxToolCall } from "@earendil-works/pi-ai";

export default function scriptedModel(pi) {
  const model = fauxProvider({ provider: "scripted", models: [{ id: "model" }], tokenSize: { min: 500, max: 500 } });
  let systemPrompt = "";
  pi.registerProvider(model.provider);
  pi.on("agent_start", (_event, ctx) => {
    systemPrompt = ctx.getSystemPrompt();
  });
  pi.on("before_agent_start", ({ prompt }, { mode }) => {
    const turns = JSON.parse(prompt).map((calls) =>
      fauxAssistantMessage(
        calls.map(([tool, args]) => fauxToolCall(tool, args)),
        { stopReason: "toolUse" },
      ),
    );
    model.setResponses([...turns, () => fauxAssistantMessage(mode === "tui" ? "Done." : systemPrompt)]);
  });
}
